package dev.wadi.admin;

import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.auth.Scope;
import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.Subscriber;
import dev.wadi.testing.WebSocketClient;
import java.util.concurrent.CountDownLatch;
import java.util.function.Function;
import java.util.stream.Stream;
import java.util.stream.StreamSupport;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("jetstream")
class AdminApiTest {
    private static final Node NODE = new Node();
    private static final String ADMIN = Node.token("ops", Scope.ADMIN);

    private final String tenant = Node.unique("t");
    private final Api api = NODE.as(tenant);
    private final Api admin = NODE.internal(ADMIN);

    @AfterAll
    static void stop() {
        NODE.close();
    }

    @ParameterizedTest
    @CsvSource({"GET,stream", "GET,consumers", "GET,connections", "GET,routes", "GET,figures", "POST,subjects"})
    void everyCallNeedsTheScopeAdminAndTheInternalPort(String method, String name) {
        String path = "/api/admin/" + name;
        String allButAdmin = Node.token("ops", Scope.PUBLISH, Scope.SUBSCRIBE, Scope.IMPERSONATE, Scope.ALL_TENANTS);

        NODE.internal(null).send(method, path, null).expect(401);
        NODE.internal(allButAdmin).send(method, path, null).expect(403);
        NODE.withToken(ADMIN).send(method, path, null).expect(404);
    }

    @Test
    void theScopeAdminNeitherReadsNorPublishesEvents() {
        admin.post("/v1/subscribe/negotiate", "").expect(403);
        admin.post("/v1/subscribe-all/negotiate", "").expect(403);
        admin.post("/console/api/event", Api.event("a", "1")).expect(403);
        NODE.internal(api.token()).post("/v1/subscribe-all/negotiate", "").expect(403);
        NODE.internal(null).post("/console/api/event", Api.event("a", "1")).expect(401);
    }

    @Test
    void aPageOfAnotherOriginCannotOpenTheInternalHub() {
        Api internal = NODE.internal(api.token());
        String[] origin = {"Origin", "https://elsewhere.example"};

        assertThatThrownBy(() -> new WebSocketClient(internal, "/v1/subscribe", null, origin))
                .hasMessageContaining("WebSocketHandshakeException");
        new WebSocketClient(internal, "/v1/subscribe", null, new String[] {"Origin", internal.url()}).close();
    }

    @Test
    void theConsoleIsOnTheInternalPortUnderAStrictPolicy() {
        Api.Reply page = NODE.internal(null).get("/console").expect(200);

        assertThat(page.header("Content-Security-Policy"))
                .contains("default-src 'none'", "frame-ancestors 'none'")
                .doesNotContain("unsafe");
        assertThat(page.header("X-Content-Type-Options")).isEqualTo("nosniff");
        assertThat(NODE.internal(null).get("/console/").body()).isEqualTo(page.body());
        api.get("/console").expect(404);
    }

    @ParameterizedTest
    @ValueSource(strings = {"absent.js", "..%2FMetrics.class", "..%2F..%2Flogback.xml", "api", "a.b"})
    void theConsoleServesNothingButItsOwnFiles(String file) {
        NODE.internal(null).get("/console/" + file).expect(404);
    }

    @Test
    void figuresAndTheStreamFollowAPublish() {
        JsonNode before = get("figures");
        try (Subscriber subscriber = api.webSocket("").live()) {
            long offset = api.store("a", "1");
            subscriber.expect("a");

            assertThat(get("stream").get("last").textValue()).isEqualTo("" + offset);
            assertThat(get("stream").at("/nats/name").asText()).isEqualTo(NODE.stream());
            eventually().untilAsserted(() -> {
                JsonNode after = get("figures");
                Function<String, Long> rise =
                        figure -> after.at(figure).asLong() - before.at(figure).asLong();
                assertThat(Stream.of("/stored", "/delivered", "/append/count", "/append/buckets/8/count")
                                .map(rise))
                        .containsOnly(1L);
            });
        }
    }

    @Test
    void connectionsAreCountedByTenantWhileTheyLast() {
        try (Subscriber one = api.webSocket("").live();
                Subscriber two = api.webSocket("").live()) {
            assertThat(find(get("connections").get("tenants"), "tenant", tenant)
                            .path("connections")
                            .asInt())
                    .isEqualTo(2);
        }
        eventually().until(() -> !get("connections").toString().contains(tenant));
    }

    @Test
    void aConsumerThatIsHeldUpShowsItsLag() throws Exception {
        CountDownLatch held = new CountDownLatch(1);
        RouteBuilder.addRoutes(
                NODE.gateway().camel(),
                routes -> routes.from("eventlog:held?tenant=" + tenant).process(exchange -> held.await()));
        try {
            api.storeMany(3, 1);
            eventually().untilAsserted(() -> {
                JsonNode answer = get("consumers");
                assertThat(find(answer.get("consumers"), "name", "held")
                                .path("lag")
                                .asInt())
                        .isEqualTo(3);
                assertThat(find(answer.get("nats"), "name", "held").path("lag").asInt())
                        .isEqualTo(3);
            });
        } finally {
            held.countDown();
        }
    }

    @Test
    void routesShowTheirFileAndNoSecretOfTheirSource() throws Exception {
        RouteBuilder.addRoutes(
                NODE.gateway().camel(),
                routes -> routes.from("timer://me:hunter2@host?pattern='hunter2'&repeatCount=1")
                        .routeId("guarded")
                        .stop());
        JsonNode routes = get("routes").get("routes");

        assertThat(find(routes, "id", "deliver").path("file").asText()).isEqualTo("deliver.yaml");
        assertThat(find(routes, "id", "guarded").toString())
                .contains("timer:", "Started")
                .doesNotContain("hunter2");
    }

    @Test
    void subjectsAreWatchedForAFewValidFiltersAtATime() {
        String path = "/api/admin/subjects?filter=events.*." + tenant + ".";
        admin.post(path + ".x", "").expect(400);
        admin.post(path + "x".repeat(4000), "").expect(400);
        for (String type : new String[] {"a", "b", "c", "d"}) {
            admin.post(path + type + ".*", "").expect(200);
        }
        admin.post(path + "e.*", "").expect(429);
        api.store("b", "1");
        api.store("a", "1");

        eventually()
                .untilAsserted(() -> assertThat(admin.post(path + "a.*", "").body())
                        .isEqualTo(
                                "{\"subjects\":[{\"subject\":\"events.%s.%s.a.1\",\"count\":1,\"stream\":\"%s\"}],\"unlisted\":0}",
                                NODE.environment(), tenant, NODE.stream()));
        // The watches that nobody asks for end, and make room.
        eventually().until(() -> admin.post(path + "e.*", "").status() == 200);
    }

    private JsonNode get(String name) {
        return admin.get("/api/admin/" + name).expect(200).json();
    }

    private static JsonNode find(JsonNode list, String member, String value) {
        return StreamSupport.stream(list.spliterator(), false)
                .filter(item -> item.get(member).asText().equals(value))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No " + value + " in " + list));
    }
}
