package dev.wadi.camel.files;

import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.auth.Scope;
import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.RouteFolder;
import dev.wadi.testing.Subscriber;
import java.io.IOException;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

/** Callers cannot tell that the routes they use are being replaced. */
class ReloadUnderLoadTest {
    private static final String PER_EVENT = "              # Steps for each event go here";
    private static final String IMPERSONATED = "/api/pubsub/eventing/impersonated-event?customerId=t";

    private final RouteFolder folder = new RouteFolder();

    @SuppressWarnings("ReferenceEquality") // A reload makes new objects, which may equal the old.
    private void reload(Node node, String route, Runnable edit) {
        Object old = node.gateway().camel().getRoute(route);
        List<FileState> states = node.gateway().routeFiles();
        edit.run();
        eventually()
                .until(() -> node.gateway().camel().getRoute(route) != old
                        && node.gateway().routeFiles() != states);
    }

    @Test
    void everyPublishIsStoredAndDeliveredOnceWhileBothFlowsAreEdited() throws Exception {
        String publish = folder.read("publish.yaml");
        String deliver = folder.read("deliver.yaml");
        var stored = new ConcurrentSkipListSet<Long>();
        AtomicBoolean done = new AtomicBoolean();
        ExecutorService publishers = Executors.newFixedThreadPool(6);
        try (Node node = folder.start();
                Subscriber subscriber = node.as("t").webSocket("").live()) {
            List<Future<?>> load = new ArrayList<>();
            for (int i = 0; i < 6; i++) {
                Api api = i < 4 ? node.as("t") : node.internal(Node.token("ops", Scope.IMPERSONATE, Scope.PUBLISH));
                String path = i < 4 ? Api.PUBLISH : IMPERSONATED;
                load.add(publishers.submit(() -> {
                    while (!done.get()) {
                        stored.add(Long.parseLong(
                                api.post(path, Api.event("t", "r")).expect(201).text("offset")));
                    }
                }));
            }
            for (String step : List.of("- delay: { constant: 5, asyncDelayed: false }", "- to: nosuch:thing", "")) {
                String edited = publish.replace(PER_EVENT, step.indent(14) + PER_EVENT);
                reload(node, "publish", () -> folder.write("publish.yaml", edited));
                reload(node, "deliver", () -> folder.write("deliver.yaml", deliver + "# " + step));
            }
            reload(node, "publish", () -> folder.write("moved.yaml", publish).delete("publish.yaml"));
            int sofar = stored.size();
            eventually().until(() -> stored.size() > sofar || load.stream().anyMatch(Future::isDone));
            done.set(true);
            for (Future<?> publisher : load) {
                publisher.get();
            }
            assertThat(subscriber.offsets(stored.size())).isEqualTo(List.copyOf(stored));
            assertThat(node.gateway().routeFiles()).allMatch(state -> state.error() == null);
        } finally {
            done.set(true);
            publishers.shutdown();
        }
    }

    @Test
    void aConsumerMissesNoEventWhileItsFileIsEdited() {
        String route = """
                - route:
                    id: copy
                    from:
                      uri: eventlog:copy
                      parameters:
                        filter: "type LIKE 'in%'"
                        concurrency: 4
                      steps:
                        - delay: { constant: 20, asyncDelayed: false }
                        - setHeader: { name: CamelCloudEventType, constant: out }
                        - setBody: { header: CamelCloudEventOffset }
                        - to: eventlog:store
                """;
        try (Node node = folder.write("copy.yaml", route).start()) {
            Api api = node.as("t");
            api.store("other", "r");
            String batch = "[" + String.join(",", Collections.nCopies(200, Api.event("in", "r"))) + "]";
            List<Long> stored = Api.offsets(api.publish(batch).expect(200).json());
            reload(node, "copy", () -> folder.replace("copy.yaml", "constant: 20", "constant: 1"));
            eventually()
                    .untilAsserted(() -> assertThat(api.history("type=out&limit=1000"))
                            .extracting(event -> event.get("data").asLong())
                            .containsExactlyInAnyOrderElementsOf(stored));
        }
    }

    @Test
    void aBodyThatIsStillArrivingHoldsUpNoChangeAndGoesToTheNewRoute() throws IOException {
        String event = Api.event("t", "r");
        try (Node node = folder.start();
                Socket client = new Socket(
                        InetAddress.getLoopbackAddress(), node.gateway().port())) {
            String head = "POST %s HTTP/1.1\r\nHost: localhost\r\nConnection: close\r\nAuthorization: Bearer %s\r\n"
                            .formatted(Api.PUBLISH, Node.token("t"))
                    + "Content-Length: " + event.length() + "\r\n\r\n";
            client.getOutputStream().write((head + "{").getBytes(StandardCharsets.UTF_8));
            String step = "- setHeader: { name: CamelCloudEventVia, constant: new }".indent(14);
            reload(node, "publish", () -> folder.replace("publish.yaml", PER_EVENT, step + PER_EVENT));

            client.getOutputStream().write(event.substring(1).getBytes(StandardCharsets.UTF_8));
            assertThat(client.getInputStream()).asString(StandardCharsets.UTF_8).startsWith("HTTP/1.1 201");
            assertThat(node.as("t").history("").get(0).path("via").asText()).isEqualTo("new");
        }
    }
}
