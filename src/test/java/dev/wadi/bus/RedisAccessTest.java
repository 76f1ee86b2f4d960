package dev.wadi.bus;

import static dev.wadi.bus.BusBehaviours.passing;
import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wadi.testing.Certificates;
import dev.wadi.testing.Node;
import dev.wadi.testing.Programs;
import dev.wadi.testing.RedisServer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Reaching Redis: passwords, users and TLS. A node that cannot reach it starts all the same, and says why. */
class RedisAccessTest {
    private static final String PASSWORD = "p@ss:w/rd%+";

    @Test
    void aNodeStartsWithoutRedisAndFindsItLater() {
        try (RedisServer redis = new RedisServer()) {
            redis.kill();
            try (Node node = node(redis.url())) {
                node.newTenant().store("a", "r");
                node.newTenant().publish(passing("a")).expect(503);
                redis.start();
                eventually().until(() -> node.newTenant().publish(passing("a")).status() == 202);
            }
        }
    }

    @Test
    void passwordsAndUsersAreUsedAndNeverShown() {
        try (RedisServer redis = new RedisServer("requirepass " + PASSWORD
                + "\nuser wadi on >own &transient.e.* +ping +publish +psubscribe"
                + "\nuser deaf on >own resetchannels +@all")) {
            assertWorks(node(redis.url(), "wadi.redis.password", PASSWORD));
            assertWorks(node(redis.url().replace("//", "//wadi:own@")));
            assertWorks(node(redis.url(), "wadi.redis.user", "wadi", "wadi.redis.password", "own"));
            assertThat(refusal(node(redis.url(), "wadi.redis.user", "deaf", "wadi.redis.password", "own")))
                    .contains("NOPERM");
            assertThat(refusal(node(redis.url().replace("//", "//:mistaken@"))))
                    .contains("WRONGPASS")
                    .doesNotContain("mistaken");
        }
    }

    @Test
    void tlsChecksTheServersAuthorityAndNameAndShowsTheClientsCertificate() {
        Certificates tls = Certificates.forLocalhost();
        String cert = tls.cert();
        String key = tls.key();
        int port = Programs.freePort();
        String[] files = {"wadi.redis.tls.ca", cert, "wadi.redis.tls.cert", cert, "wadi.redis.tls.key", key};
        try (RedisServer redis =
                new RedisServer("tls-port %d\ntls-cert-file \"%s\"\ntls-key-file \"%s\"\ntls-ca-cert-file \"%2$s\""
                        .formatted(port, cert, key))) {
            assertWorks(node("rediss://localhost:" + port, files));
            assertThat(refusal(node("rediss://127.0.0.1:" + port, files)))
                    .contains("No subject alternative names matching IP address");
            assertThat(refusal(node("rediss://localhost:" + port))).contains("certification path");
            assertThatThrownBy(() -> node(redis.url(), files)).hasMessageContaining("rediss://");
        }
    }

    @Test
    void settingsThatCannotWorkStopTheStart() {
        assertThatThrownBy(() -> node("", "wadi.transient", "redis")).hasMessageContaining("wadi.redis.url");
        assertThatThrownBy(() -> node("", "wadi.transient", "nats")).hasMessageContaining("wadi.log=jetstream");
        assertThatThrownBy(() -> node("redis://127.0.0.1:1/events")).hasMessageContaining("wadi.redis.url");
    }

    private static Node node(String url, String... more) {
        return new Node(Stream.concat(
                        Stream.of("wadi.environment", "e", "wadi.log", "memory", "wadi.redis.url", url),
                        Stream.of(more))
                .toArray(String[]::new));
    }

    private static void assertWorks(Node node) {
        try (node) {
            eventually().until(() -> node.metric("wadi_bus_up") == 1);
            node.newTenant().publish(passing("a")).expect(202);
        }
    }

    private static String refusal(Node node) {
        try (node) {
            node.newTenant().publish(passing("a")).expect(503);
            return node.internal(null).get("/observe/health/ready").expect(200).body();
        }
    }
}
