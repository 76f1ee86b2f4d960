package dev.wadi.admin;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.auth.Scope;
import dev.wadi.event.Json;
import dev.wadi.testing.Node;
import dev.wadi.testing.Programs;
import dev.wadi.testing.RedisServer;
import dev.wadi.testing.RouteFolder;
import dev.wadi.testing.ScriptClient;
import java.time.Instant;
import java.util.Map;
import java.util.concurrent.atomic.AtomicBoolean;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.Test;

/** Sets the stage for the rules in src/test/js/console.js. */
class ConsoleTest {
    @Test
    void theConsoleWorksInChromium() throws Exception {
        ScriptClient.requireNode();
        Programs.require("chromium");
        RouteFolder folder = new RouteFolder();
        try (Node node = folder.start();
                Node memory = new Node("wadi.log", "memory");
                RedisServer server = new RedisServer();
                Node redis = new Node(
                        "wadi.log", "redis", "wadi.redis.url", server.url(), "wadi.redis.allow-loss", "true")) {
            AtomicBoolean failed = new AtomicBoolean();
            RouteBuilder.addRoutes(
                    node.gateway().camel(),
                    routes -> routes.from("eventlog:billing?types=invoice&maxDeliveries=1")
                            .process(exchange -> {
                                if (!failed.getAndSet(true)) {
                                    throw new IllegalStateException("<b>No bank</b>");
                                }
                            }));
            folder.write("broken.yaml", "- route: [");
            RouteFolder.error(node, "broken.yaml");

            String stage = Json.MAPPER.writeValueAsString(Map.of(
                    "publicPort", node.gateway().port(),
                    "internalPort", node.gateway().internalPort(),
                    "otherLogs",
                            Map.of(
                                    "memory",
                                    memory.gateway().internalPort(),
                                    "redis",
                                    redis.gateway().internalPort()),
                    "tokens",
                            Map.of(
                                    "acme", Node.token("acme"),
                                    "other", Node.token("other"),
                                    "operator", Node.token("ops", Scope.values()),
                                    "expired", Node.token("acme", Instant.now().minusSeconds(60)))));

            assertThat(Programs.run("node", "--test-reporter=tap", "src/test/js/console.js", stage))
                    .containsPattern("# pass [1-9]");
        }
    }
}
