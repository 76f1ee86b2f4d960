package dev.wadi;

import static dev.wadi.testing.Programs.PATIENCE;
import static dev.wadi.testing.Programs.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.auth.Scope;
import dev.wadi.testing.Api;
import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Node;
import dev.wadi.testing.Subscriber;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.apache.camel.CamelContext;
import org.apache.camel.ConsumerTemplate;
import org.apache.camel.support.LifecycleStrategySupport;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The gateway while NATS fails under it. */
@Tag("jetstream")
class OutageTest {
    private static final String READY = "/observe/health/ready";

    private static CompletableFuture<Api.Reply> publishAsync(Api api) {
        return api.sendAsync("POST", Api.PUBLISH, Api.event("t", "r").getBytes(UTF_8));
    }

    @Test
    void anOutageIsA503AndUnreadyAndThenAllGoesOnByItself() {
        try (NatsServer nats = new NatsServer();
                Node node = new Node(nats);
                Subscriber subscriber = node.as("t").webSocket("").live()) {
            Api api = node.as("t");
            Api.Reply before = api.publish(Api.event("t", "r"));
            assertThat(node.internal(null).get(READY).expect(200).body()).contains("nats-jetstream");

            nats.kill();
            var page = api.sendAsync("GET", Api.EVENTS, null);
            var refused = publishAsync(api);
            assertThat(node.internal(null).get(READY).expect(503).body()).doesNotContain("Exception");
            node.internal(null).get("/observe/health/live").expect(200);
            assertThat(refused.join().expect(503).header("Retry-After")).isNotNull();
            page.join().expect(503);

            var retried = publishAsync(api);
            nats.start();
            Api.Reply after = retried.join().expect(201);
            assertThat(after.text("epoch")).isEqualTo(before.text("epoch"));
            assertThat(subscriber.offsets(2)).containsExactly(1L, 2L);
            node.internal(null).get(READY).expect(200);
        }
    }

    /** A request that the server forbids gets no answer, like one to a group that has no leader. */
    @ParameterizedTest
    @ValueSource(strings = {"$JS.API.CONSUMER.INFO.>", "$JS.API.STREAM.INFO.SENSORS_patient"})
    void aStartWaitsForAConsumerOrStreamThatDoesNotAnswerYet(String silent) throws IOException {
        String ban = "authorization { users: [{user: a, password: a, permissions: {publish: {deny: [\"%s\"]}}}] }\n"
                        .formatted(silent)
                + "no_auth_user: a";
        Path routes = Node.copyOfRoutes();
        Files.writeString(routes.resolve("mine.yaml"), "- from: {uri: 'eventlog:mine', steps: [{to: 'seda:seen'}]}");
        try (NatsServer nats = new NatsServer(ban)) {
            CompletableFuture<Node> starting = CompletableFuture.supplyAsync(
                    () -> new Node(
                            nats,
                            "wadi.environment",
                            "patient",
                            "wadi.routes.dir",
                            routes.toString(),
                            "wadi.streams.sensors.subjects",
                            "sensors.>"),
                    Thread::startVirtualThread);
            eventually().until(() -> Files.readString(nats.logFile()).contains("Publish Violation"));

            nats.stop();
            Path config = nats.logFile().resolveSibling("nats.conf");
            Files.writeString(config, Files.readString(config).replace(ban, ""));
            nats.start();

            try (Node node = starting.join()) {
                node.as("t").store("a", "r");
                ConsumerTemplate reader = node.gateway().camel().createConsumerTemplate();
                assertThat(reader.receive("seda:seen", PATIENCE.toMillis())).isNotNull();
            }
        }
    }

    @Test
    void stoppingFinishesThePublishesInFlightAndRefusesNewOnes() {
        try (NatsServer nats = new NatsServer();
                Node node = new Node(nats);
                Subscriber subscriber = node.as("t").webSocket("").live()) {
            nats.kill();
            var inFlight = publishAsync(node.as("t"));
            eventually()
                    .until(() -> node.gateway().camel().getInflightRepository().size("publish") > 0);

            CompletableFuture<Void> stopped = CompletableFuture.runAsync(node::close, Thread::startVirtualThread);
            assertThat(subscriber.closeCode()).isEqualTo(1012);
            node.as("t").publish(Api.event("t", "r")).expect(503);
            nats.start();
            inFlight.join().expect(201);
            stopped.join();
        }
    }

    @Test
    void aNodeWhoseRoutesHaveStoppedAnswers503UntilItsPortCloses() {
        try (Node node = new Node()) {
            List<Integer> statuses = new ArrayList<>();
            node.gateway().camel().addLifecycleStrategy(new LifecycleStrategySupport() {
                @Override
                public void onContextStopped(CamelContext context) {
                    statuses.add(node.as("t").publish(Api.event("t", "r")).status());
                    statuses.add(node.internal(Node.token("t", Scope.IMPERSONATE))
                            .post("/api/pubsub/eventing/impersonated-event?customerId=t", Api.event("t", "r"))
                            .status());
                }
            });
            node.gateway().close();
            assertThat(statuses).containsExactly(503, 503);
        }
    }

    @Test
    void aDeletedFeedConsumerComesBack() throws Exception {
        try (Node node = new Node();
                Subscriber subscriber = node.as("t").webSocket("").live()) {
            var api = NatsServer.shared().api();
            eventually().until(() -> !api.getConsumerNames(node.stream()).isEmpty());
            String feed = api.getConsumerNames(node.stream()).get(0);
            api.deleteConsumer(node.stream(), feed);

            List<Long> stored = node.as("t").storeMany(5, 1);
            assertThat(subscriber.offsets(5)).isEqualTo(stored);
            eventually().until(() -> api.getConsumerNames(node.stream()).contains(feed));
        }
    }

    @Test
    void textThatIsNoEventIsSkippedAndCounted() throws Exception {
        try (Node node = new Node();
                Subscriber subscriber = node.as("t").webSocket("").live()) {
            NatsServer.shared()
                    .client()
                    .jetStream()
                    .publish("events." + node.environment() + ".t.t._", "junk".getBytes(UTF_8));
            long offset = node.as("t").store("t", "r");
            assertThat(subscriber.offsets(1)).containsExactly(offset);
            assertThat(Api.offsets(node.as("t").history(""))).containsExactly(offset);
            assertThat(node.metric("wadi_unreadable_total")).isEqualTo(1);
        }
    }

    @Test
    void onAClusterTheStreamHasThreeReplicasAndAPublishSpansItsLeadersDeath() throws Exception {
        List<NatsServer> servers = NatsServer.cluster();
        try (Node node = new Node(servers.get(0), "wadi.nats.url", NatsServer.urls(servers));
                Subscriber subscriber = node.as("t").webSocket("").live()) {
            List<Long> stored = new ArrayList<>(node.as("t").storeMany(50, 1));
            var info = servers.get(0).api().getStreamInfo(node.stream());
            assertThat(info.getConfiguration().getReplicas()).isEqualTo(3);

            servers.stream()
                    .filter(s -> s.name().equals(info.getClusterInfo().getLeader()))
                    .findFirst()
                    .orElseThrow()
                    .kill();
            Api.Reply reply = node.as("t").publish(Api.event("t", "r"));
            assertThat(reply.status()).as(reply.body()).isIn(200, 201);
            stored.add(reply.json().get("offset").asLong());
            stored.addAll(node.as("t").storeMany(50, 1));

            assertThat(subscriber.offsets(101)).isEqualTo(stored);
            try (Subscriber replay = node.as("t").webSocket("from=beginning")) {
                assertThat(replay.offsets(101)).isEqualTo(stored);
            }
        } finally {
            servers.forEach(NatsServer::close);
        }
    }
}
