package dev.wadi.examples;

import static dev.wadi.testing.Programs.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Node;
import dev.wadi.testing.Programs;
import dev.wadi.testing.RouteFolder;
import dev.wadi.testing.Subscriber;
import io.nats.client.Connection;
import io.nats.client.Message;
import io.nats.client.Subscription;
import io.nats.client.impl.Headers;
import org.apache.camel.component.nats.NatsConsumer;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("jetstream")
class NatsBridgeExampleTest {
    private static Node start(NatsServer nats) {
        String routes = new RouteFolder().copyExample("nats-bridge.yaml").path().toString();
        Node node = new Node(nats, "wadi.routes.dir", routes, "bridge.tenant", "t", "wadi.environment", "bridge");
        eventually().until(((NatsConsumer)
                node.gateway().camel().getRoute("nats-in").getConsumer())::isActive);
        return node;
    }

    @Test
    void twoNodesCarryEachMessageOnceEachWayAndNeitherObeyNorAnswerASender() throws Exception {
        try (NatsServer nats = new NatsServer();
                Node one = start(nats);
                Node two = start(nats);
                Subscriber subscriber = one.as("t").webSocket("").live()) {
            Connection legacy = nats.client();
            Subscription heard = legacy.subscribe("legacy.out");
            Headers steering =
                    new Headers().add("CamelCloudEventResourceid", "forged").add("CamelCloudEventCustomerid", "other");
            legacy.publish("legacy.in.made", "legacy.out", steering, "{\"p\":2.50}".getBytes(UTF_8));
            legacy.publish("legacy.in.broken", "not JSON".getBytes(UTF_8));
            JsonNode made = subscriber.expect("legacy.in.made");
            assertThat(made.has("resourceid")).isFalse();
            assertThat(made.at("/data/p").asDouble()).isEqualTo(2.5);

            two.as("other").store("order.theirs", "r");
            for (String type : new String[] {"order.first", "order.second"}) {
                two.as("t").store(type, "r");
                subscriber.expect(type);
                Message out = heard.nextMessage(Programs.PATIENCE);
                assertThat(out.getData()).asString(UTF_8).contains("\"type\":\"" + type + "\"");
                assertThat(out.getHeaders().keySet()).containsExactly("Content-Type");
            }
        }
    }
}
