package dev.wadi.web;

import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.testing.Api;
import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Node;
import dev.wadi.testing.Subscriber;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** How a subscriber's connection ends, whichever protocol it speaks. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class ConnectionBehaviours {
    protected final NatsServer nats = NatsServer.shared();
    protected Node node;

    private final List<Subscriber> open = new ArrayList<>();

    /** Subscribes as the query of GET /api/eventing/events says, or with this protocol's equivalent. */
    protected abstract Subscriber connect(Api api, String query);

    protected Subscriber subscribe(Api api, String query) {
        return closedAfterwards(connect(api, query));
    }

    protected <T extends Subscriber> T closedAfterwards(T subscriber) {
        open.add(subscriber);
        return subscriber;
    }

    @BeforeAll
    void startNode() {
        node = new Node();
    }

    @AfterEach
    void closeSubscribers() {
        open.forEach(Subscriber::close);
        open.clear();
    }

    @AfterAll
    void stopNode() {
        node.close();
    }

    @Test
    void aConnectionEndsWhenItsTokenExpires() {
        Instant expiry = Instant.now().plusSeconds(3);
        Subscriber subscriber =
                subscribe(node.withToken(Node.token("brief", expiry)), "").live();
        assertThat(subscriber.closeCode()).isEqualTo(4401);
        assertThat(Instant.now().getEpochSecond()).isGreaterThanOrEqualTo(expiry.getEpochSecond() - 1);
    }

    @Test
    void aClientThatLosesItsNodeResumesOnAnother() {
        Api api = node.newTenant();
        Node other = new Node("wadi.environment", node.environment());
        Subscriber staying = subscribe(api, "").live();
        Subscriber moving = subscribe(other.withToken(api.token()), "").live();
        List<Long> both =
                List.of(api.store("t", "r"), other.withToken(api.token()).store("t", "r"));
        assertThat(staying.offsets(2)).isEqualTo(both);
        assertThat(moving.offsets(2)).isEqualTo(both);

        other.close();
        assertThat(moving.closeCode()).isEqualTo(1012);
        List<Long> meanwhile = api.storeMany(3, 1);
        assertThat(subscribe(api, "after=" + both.get(1)).offsets(3)).isEqualTo(meanwhile);
    }

    @Test
    void aReaderThatNeverReadsIsDisconnectedAfterTheStallLimit() {
        try (Node strict = new Node("wadi.limits.stall", "1s");
                Subscriber stuck = connect(strict.as("t"), "").live()) {
            stuck.pause();
            for (int i = 0; i < 6; i++) {
                strict.as("t").storeMany(80, 50_000);
            }
            eventually().until(() -> strict.metric("wadi_subscriptions") == 0);
            assertThat(strict.metric("wadi_connections")).isZero();
        }
    }

    @Test
    void closedConnectionsLeaveNothingBehind() {
        subscribe(node.newTenant(), "").live().close();
        eventually().until(() -> node.metric("wadi_subscriptions") + node.metric("wadi_connections") == 0);
    }
}
