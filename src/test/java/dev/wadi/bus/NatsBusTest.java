package dev.wadi.bus;

import static dev.wadi.testing.Programs.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Node;
import io.nats.client.Connection;
import io.nats.client.Subscription;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("jetstream")
class NatsBusTest extends BusBehaviours {
    private final NatsServer nats = new NatsServer();

    @Override
    Node node(String nodeEnvironment, String channels) {
        return new Node(nats, "wadi.environment", nodeEnvironment, "wadi.transient.channels", channels);
    }

    @Override
    void inject(String channel, String payload) {
        nats.client().publish(channel, payload.getBytes(UTF_8));
    }

    @Override
    void stopBus() {
        nats.kill();
    }

    @Override
    void startBus() {
        nats.start();
    }

    @AfterAll
    @Override
    void stopNodes() {
        super.stopNodes();
        nats.close();
    }

    @Test
    void theModeChoosesTheChannelAndTheStreamStaysEmpty() throws Exception {
        Subscription tap = nats.client().subscribe("transient." + environment + ".>");
        nats.client().flush(PATIENCE);
        perType.newTenant().publish(passing("a.b")).expect(202);
        single.newTenant().publish(passing("a.b")).expect(202);
        assertThat(tap.nextMessage(PATIENCE).getSubject()).endsWith(environment + ".type.a_2Eb");
        assertThat(tap.nextMessage(PATIENCE).getSubject()).endsWith(environment + ".all");
        tap.unsubscribe();
        assertThat(nats.api().getStreamInfo(single.stream()).getStreamState().getLastSequence())
                .isZero();
    }

    @Test
    void stoppingLeavesTheSharedConnectionOpen() {
        Bus bus = new NatsBus(nats.client());
        bus.listen("transient.other.", message -> {});
        bus.close();
        assertThat(nats.client().getStatus()).isEqualTo(Connection.Status.CONNECTED);
    }
}
