package dev.wadi.bus;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.testing.Api;
import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Node;
import dev.wadi.testing.RedisServer;
import dev.wadi.testing.Subscriber;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class RedisBusTest extends BusBehaviours {
    private final RedisServer redis = new RedisServer();

    @Override
    Node node(String nodeEnvironment, String channels) {
        return new Node(
                NatsServer.shared(),
                "wadi.environment",
                nodeEnvironment,
                "wadi.transient.channels",
                channels,
                "wadi.redis.url",
                redis.url());
    }

    @Override
    void inject(String channel, String payload) {
        assertThat(redis.command("PUBLISH", channel, payload)).isEqualTo(":2");
    }

    @Override
    void stopBus() {
        redis.kill();
    }

    @Override
    void startBus() {
        redis.start();
    }

    @AfterAll
    @Override
    void stopNodes() {
        super.stopNodes();
        redis.close();
    }

    @Test
    void aSilentServerIsNoticedAndLeavesStoredEventsAndReadinessAlone() {
        Api api = perType.newTenant();
        try (Subscriber subscriber = api.webSocket("").live()) {
            redis.freeze(true);
            try {
                api.publish(passing("lost")).expect(503);
                awaitBus(0);
                api.store("stored", "r");
                subscriber.expect("stored");
                assertThat(perType.internal(null)
                                .get("/observe/health/ready")
                                .expect(200)
                                .body())
                        .contains("transient-bus", "Down, so transient events are refused");
            } finally {
                redis.freeze(false);
                awaitBus(1);
            }
            api.publish(passing("after")).expect(202);
            subscriber.expect("after");
        }
    }
}
