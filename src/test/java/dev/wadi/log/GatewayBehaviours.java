package dev.wadi.log;

import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.RouteFolder;
import dev.wadi.testing.Subscriber;
import java.util.List;
import java.util.stream.Stream;
import org.apache.camel.component.mock.MockEndpoint;
import org.junit.jupiter.api.Test;

/** A whole gateway does the same on any log. */
public abstract class GatewayBehaviours {
    protected final String environment = Node.unique("e");

    /** The settings that choose this log, as key, value, key, value. */
    protected abstract List<String> settings();

    protected abstract String healthCheck();

    /** Makes the log drop its oldest events, as its limits would. */
    protected abstract void expireThrough(Node node, long offset) throws Exception;

    protected Node start(RouteFolder routes) {
        return routes.start(Stream.concat(settings().stream(), Stream.of("wadi.environment", environment))
                .toArray(String[]::new));
    }

    @Test
    protected void twoNodesPublishSubscribeResumeAndRunARoute() throws Exception {
        RouteFolder routes = new RouteFolder().write("orders.yaml", """
                        - from:
                            uri: eventlog:orders
                            parameters: {types: order, start: beginning}
                            steps:
                              - to: mock:orders
                        """);
        String event = Api.event("order", "r").replace("}", ",\"id\":\"1\"}");
        String epoch;
        try (Node one = start(routes);
                Node two = start(routes);
                Subscriber live = two.as("a").webSocket("").live()) {
            epoch = one.as("a").publish(event).expect(201).text("epoch");
            assertThat(two.as("a").publish(event).expect(200).text("offset")).isEqualTo("1");
            one.as("b").store("note", "r");
            two.as("a").store("note", "r");
            one.as("a").store("order", "r");

            assertThat(live.offsets(3)).containsExactly(1L, 3L, 4L);
            eventually().until(() -> orders(one) + orders(two) == 2);
            assertThat(one.internal(null)
                            .get("/observe/health/ready")
                            .expect(200)
                            .body())
                    .contains(healthCheck());
        }
        try (Node later = start(routes)) {
            assertThat(later.as("a").publish(event).expect(200).text("offset")).isEqualTo("1");
            try (Subscriber resumed = later.as("a").webSocket("after=1&epoch=" + epoch)) {
                assertThat(resumed.offsets(2)).containsExactly(3L, 4L);
            }
            expireThrough(later, 3);
            try (Subscriber late = later.as("a").webSocket("after=1&epoch=" + epoch)) {
                late.expect("wadi.subscribed");
                late.expect("wadi.gap");
                assertThat(late.offsets(1)).containsExactly(4L);
            }
            later.as("a").store("order", "r");
            eventually().until(() -> orders(later) > 0);
            assertThat(orders(later)).isEqualTo(1);
        }
    }

    private static int orders(Node node) {
        return node.gateway()
                .camel()
                .getEndpoint("mock:orders", MockEndpoint.class)
                .getReceivedCounter();
    }
}
