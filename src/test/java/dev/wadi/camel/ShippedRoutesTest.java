package dev.wadi.camel;

import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.camel.http.NonBlocking;
import dev.wadi.testing.Api;
import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Node;
import dev.wadi.testing.Subscriber;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.stream.IntStream;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.junit.jupiter.api.Test;

/** The traffic goes through the YAML files, and an integrator's edits to them take effect. */
public class ShippedRoutesTest {
    private static final String PER_EVENT = "              # Steps for each event go here";
    private static final String STORE = "        - to: eventlog:store";
    private static final String FAN_OUT = "        - to: subscribers:";

    /** Lets a test hold and watch a route's step. */
    public static final class Probe {
        static final Set<String> THREADS = ConcurrentHashMap.newKeySet();
        static final List<Object> SEEN = new CopyOnWriteArrayList<>();
        static volatile CountDownLatch gate = new CountDownLatch(0);

        private Probe() {}

        public static void hold(Exchange exchange) throws InterruptedException {
            if ("slow".equals(exchange.getIn().getHeader("CamelCloudEventType"))) {
                SEEN.add(exchange.getExchangeId());
                gate.await();
            }
        }

        public static void fail(Exchange exchange) {
            if ("bad".equals(exchange.getIn().getHeader("CamelCloudEventType"))) {
                SEEN.add(exchange.getExchangeId());
                throw new IllegalStateException("an integrator's secret detail");
            }
        }
    }

    /** A step that promises not to block, and notes where it runs. */
    public static final class ThreadSpy implements Processor, NonBlocking {
        @Override
        public void process(Exchange exchange) {
            Probe.THREADS.add(Thread.currentThread().getName());
        }
    }

    /** A node whose route file has the steps put in before a line, at that line's indent. */
    private static Node edited(String file, String before, String steps, String... more) throws IOException {
        Probe.SEEN.clear();
        Probe.THREADS.clear();
        Path routes = Node.copyOfRoutes();
        String text = Files.readString(routes.resolve(file));
        assertThat(text).contains(before);
        String indented = steps.indent(before.length() - before.stripLeading().length());
        Files.writeString(routes.resolve(file), String.join("", more) + text.replace(before, indented + before));
        return new Node("wadi.routes.dir", routes.toString());
    }

    private static String call(String method) {
        return "- bean: { beanType: \"" + Probe.class.getName() + "\", method: " + method + " }";
    }

    private static CompletableFuture<Api.Reply> publishAsync(Api api, String type) {
        return api.sendAsync("POST", Api.PUBLISH, Api.event(type, "r").getBytes(StandardCharsets.UTF_8));
    }

    @Test
    void theShippedPublishRouteRunsOnTheEventLoops() throws IOException {
        String bean = "- beans:\n    - name: spy\n      type: \"" + ThreadSpy.class.getName() + "\"\n";
        try (Node node = edited("publish.yaml", STORE, "- process: { ref: spy }", bean)) {
            node.as("t").store("t", "r");
            assertThat(Probe.THREADS).singleElement().asString().startsWith("vert.x-eventloop");
        }
    }

    @Test
    void aStepThatBlocksStallsNoSocket() throws IOException {
        Probe.gate = new CountDownLatch(1);
        try (Node node = edited("publish.yaml", PER_EVENT, call("hold"))) {
            Api api = node.as("t");
            int held = 4 * Runtime.getRuntime().availableProcessors();
            var slow = IntStream.range(0, held)
                    .mapToObj(i -> publishAsync(api, "slow"))
                    .toList();
            eventually().until(() -> Probe.SEEN.size() == held);

            try (Subscriber subscriber = api.webSocket("").live()) {
                api.store("quick", "r");
                subscriber.expect("quick");
                assertThat(slow).noneMatch(CompletableFuture::isDone);
                Probe.gate.countDown();
                slow.forEach(reply -> reply.join().expect(201));
                assertThat(subscriber.offsets(held)).isSorted();
            }
        }
    }

    @Test
    void aStepThatSleepsAfterTheStoreStallsNoSocket() throws IOException {
        String sleep = "- delay: { constant: 4000, asyncDelayed: false }";
        try (Node node = edited("publish.yaml", "        - process:\n            ref: answer", sleep)) {
            Api api = node.as("t");
            int count = 4 * Runtime.getRuntime().availableProcessors();
            try (Subscriber subscriber = api.webSocket("").live()) {
                var sleeping = IntStream.range(0, count)
                        .mapToObj(i -> publishAsync(api, "t"))
                        .toList();
                assertThat(subscriber.offsets(count)).isSorted();
                assertThat(api.history("")).hasSize(count);
                assertThat(sleeping).noneMatch(CompletableFuture::isDone);
                sleeping.forEach(reply -> reply.join().expect(201));
            }
        }
    }

    @Test
    void aStepChangesEveryEventOfABatchButCannotChangeItsTenant() throws IOException {
        String steps = """
                - setHeader: { name: CamelCloudEventRegion, simple: "eu-${header.CamelCloudEventCustomerid}" }
                - setHeader: { name: CamelCloudEventCustomerid, constant: other }
                - filter:
                    simple: "${header.CamelCloudEventType} == 'noise'"
                    steps:
                      - stop: {}
                """;
        try (Node node = edited("publish.yaml", PER_EVENT, steps)) {
            JsonNode answer = node.as("t")
                    .publish("[{\"type\":\"a\",\"source\":\"/s\",\"n\":3,\"data\":{\"p\":2.50}},"
                            + Api.event("noise", "r") + "," + Api.event("b", "r") + "]")
                    .expect(200)
                    .json();
            assertThat(answer.get(1).get("dropped").asBoolean()).isTrue();
            assertThat(node.as("t").history(""))
                    .extracting(e -> e.get("region").asText())
                    .containsExactly("eu-t", "eu-t");
            assertThat(node.as("t").get(Api.EVENTS).body()).contains("\"n\":3", "{\"p\":2.50}");
            assertThat(node.as("other").history("")).isEmpty();
        }
    }

    @Test
    void aFailingStepStoresNothingOfItsBatchAndKeepsItsDetailsFromTheCaller() throws IOException {
        try (Node node = edited("publish.yaml", PER_EVENT, call("fail"))) {
            Api.Reply reply = node.as("t").publish("[" + Api.event("good", "r") + "," + Api.event("bad", "r") + "]");
            assertThat(reply.expect(500).body()).doesNotContain("secret");
            assertThat(node.as("t").history("")).isEmpty();
        }
    }

    @Test
    void aRouteThatStopsBeforeTheStoreDoesNotAnswerWithSuccess() throws IOException {
        try (Node node = edited("publish.yaml", STORE, "- stop: {}")) {
            node.as("t").publish(Api.event("t", "r")).expect(500);
        }
    }

    @Test
    void liveEventsPassThroughTheDeliverRoute() throws IOException {
        try (Node node = edited(
                        "deliver.yaml", FAN_OUT, "- setHeader: { name: CamelCloudEventVia, constant: deliver }");
                Subscriber subscriber = node.as("t").webSocket("").live()) {
            node.as("t").store("t", "r");
            assertThat(subscriber.expect("t").get("via").asText()).isEqualTo("deliver");
        }
    }

    @Test
    void anEventThatFailsTheDeliverRouteIsTriedFiveTimesAndStillArrivesOnceAndInOrder() throws Exception {
        try (Node node = edited("deliver.yaml", FAN_OUT, call("fail"));
                Subscriber subscriber = node.as("t").webSocket("").live()) {
            Api api = node.as("t");
            List<Long> stored = List.of(api.store("bad", "r"), api.store("good", "r"));
            assertThat(subscriber.offsets(2)).isEqualTo(stored);
            eventually().until(() -> Probe.SEEN.size() == 5);

            long last = api.store("bad", "r");
            assertThat(subscriber.offsets(1)).containsExactly(last);
            eventually().until(() -> Probe.SEEN.size() == 10);
            var consumer = NatsServer.shared().api().getConsumers(node.stream()).stream()
                    .filter(info -> info.getName().startsWith("pubsub-reader-" + node.environment() + "-"))
                    .findFirst()
                    .orElseThrow()
                    .getConsumerConfiguration();
            assertThat(consumer.getAckPolicy()).hasToString("explicit");
            assertThat(consumer.getAckWait()).isEqualTo(Duration.ofSeconds(30));
            assertThat(consumer.getMaxDeliver()).isEqualTo(5);
            assertThat(consumer.getInactiveThreshold()).isEqualTo(Duration.ofMinutes(5));
        }
    }
}
