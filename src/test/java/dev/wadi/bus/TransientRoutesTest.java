package dev.wadi.bus;

import static dev.wadi.bus.BusBehaviours.passing;
import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.Subscriber;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** The endpoint {@code transient:} and its routes, on the in-process bus. */
class TransientRoutesTest {
    private static final Node NODE = new Node("wadi.log", "memory");

    @AfterAll
    static void stop() {
        NODE.close();
    }

    @Test
    void aMixedBatchStoresOnlyWhatIsNotTransient() {
        Api api = NODE.newTenant();
        JsonNode answers = api.publish("[" + passing("passing") + "," + Api.event("kept", "r") + "]")
                .expect(200)
                .json();
        assertThat(answers.get(0).has("offset")).isFalse();
        assertThat(Api.offsets(api.history("")))
                .containsExactly(answers.get(1).get("offset").asLong());
    }

    @Test
    void aTransientEventThatIsTooLargeFailsItsBatchBeforeAnyIsStored() {
        Api api = NODE.newTenant();
        api.publish("[" + Api.event("kept", "r") + "," + withData(1 << 20) + "]")
                .expect(413);
        assertThat(api.history("")).isEmpty();
    }

    @Test
    void anyRouteSendsAMessageForTheTenantInItsOptionsAlone() throws Exception {
        String tenant = Node.unique("t");
        Map<String, Object> headers = Map.of(
                "CamelCloudEventType", "tick", "CamelCloudEventSource", "/clock", "CamelCloudEventCustomerid", "other");
        try (Subscriber subscriber = NODE.as(tenant).webSocket("").live();
                ProducerTemplate route = NODE.gateway().camel().createProducerTemplate()) {
            assertThatThrownBy(() -> route.sendBodyAndHeaders("transient:send", "{}", headers))
                    .rootCause()
                    .hasMessageContaining("option 'tenant'");
            route.sendBodyAndHeaders("transient:send?tenant=" + tenant, "{\"n\":1}", headers);
            JsonNode event = subscriber.expect("tick");
            assertThat(event.get("customerid").asText()).isEqualTo(tenant);
            assertThat(event.get("istransient").booleanValue()).isTrue();
            assertThat(event.at("/data/n").intValue()).isEqualTo(1);
        }
    }

    @Test
    void theTransientRouteCanChangeAnEventButNotItsTenantNorGiveItAnOffset() throws Exception {
        Path routes = Node.copyOfRoutes();
        Path file = routes.resolve("transient.yaml");
        String steps = """
                        - setHeader: {name: CamelCloudEventSubject, constant: edited}
                        - setHeader: {name: CamelCloudEventCustomerid, constant: other}
                        - setHeader: {name: CamelCloudEventOffset, constant: "7"}
                """;
        Files.writeString(file, Files.readString(file).replace("      steps:\n", "      steps:\n" + steps));
        try (Node node = new Node("wadi.log", "memory", "wadi.routes.dir", routes.toString());
                Subscriber subscriber = node.as("own").webSocket("").live()) {
            node.as("own").publish(passing("a")).expect(202);
            JsonNode event = subscriber.expect("a");
            assertThat(event.get("subject").asText()).isEqualTo("edited");
            assertThat(event.has("offset")).isFalse();
        }
    }

    @Test
    void aStuckRouteLosesEventsAndDelaysNobody() throws Exception {
        String tenant = Node.unique("t");
        CountDownLatch release = new CountDownLatch(1);
        RouteBuilder.addRoutes(
                NODE.gateway().camel(),
                routes -> routes.from("transient:receive?tenant=" + tenant).process(exchange -> release.await()));
        try (Subscriber subscriber = NODE.as(tenant).webSocket("type=last").live()) {
            for (int i = 0; i < 40; i++) {
                NODE.as(tenant).publish(withData(1_000_000)).expect(202);
            }
            NODE.as(tenant).publish(passing("last")).expect(202);
            subscriber.expect("last");
            eventually().until(() -> NODE.metric("wadi_bus_overflowed_total") > 0);
        } finally {
            release.countDown();
        }
    }

    private static String withData(int chars) {
        return passing("large").replace("}", ",\"data\":\"" + "x".repeat(chars) + "\"}");
    }
}
