package dev.wadi.camel;

import static dev.wadi.testing.Programs.PATIENCE;
import static dev.wadi.testing.Programs.eventually;
import static dev.wadi.testing.Programs.unchecked;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.auth.Scope;
import dev.wadi.event.Json;
import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.mock.MockEndpoint;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** {@code eventlog:} as an integrator uses it, in a whole gateway. */
@Tag("jetstream")
class ConsumerRouteTest {
    private static final Node NODE = new Node();
    private static final String TRACE = "00-0af7651916cd43dd8448eb211c80319c-b7ad6b7169203331-01";

    private final CamelContext camel = NODE.gateway().camel();
    private final String tenant = Node.unique("t");
    private final String name = Node.unique("c");
    private final Api api = NODE.as(tenant);
    private final Api admin = NODE.internal(Node.token("ops", Scope.ADMIN));
    private final BlockingQueue<Exchange> seen = new LinkedBlockingQueue<>();

    @AfterAll
    static void stop() {
        NODE.close();
    }

    @Test
    void aYamlRouteSelectsEventsAndReadsThemWithSimpleJsonpathAndJackson() throws Exception {
        String yaml = """
                - from:
                    uri: eventlog:%s
                    parameters:
                      tenant: %s
                      types: RAW(order.*, refund, a&b)
                      filter: "priority + 1 > 3 AND source LIKE '%%68+p'"
                      ackWait: 2s
                      backoff: 100ms,1s
                    steps:
                      - setHeader: {name: sku, jsonpath: "$.lines[0].sku"}
                      - unmarshal: {json: {library: Jackson}}
                      - setBody:
                          simple: ${header.CamelCloudEventType} ${header.sku} ${body[total]} ${header.WadiAttempt} ${header.traceparent}
                      - to: mock:%1$s
                """.formatted(name, tenant);
        PluginHelper.getRoutesLoader(camel).loadRoutes(ResourceHelper.fromString("orders.yaml", yaml));
        MockEndpoint mock = camel.getEndpoint("mock:" + name, MockEndpoint.class);
        mock.expectedBodiesReceived("order.placed a-1 7 1 " + TRACE);
        String event = "{\"type\":\"%s\",\"source\":\"/sh68+p\",\"priority\":%d,"
                + "\"data\":{\"total\":7,\"lines\":[{\"sku\":\"a-1\"}]}}";

        NODE.newTenant().publish(event.formatted("order.placed", 3)).expect(201);
        api.publish(event.formatted("other", 3)).expect(201);
        api.publish(event.formatted("refund", 1)).expect(201);
        api.publish(event.formatted("order.placed", 3), "traceparent", TRACE).expect(201);

        mock.assertIsSatisfied();
    }

    @Test
    void headersAloneTellWhatCameBeforeOnTheSameSubject() {
        consume("headersOnly=true&previousOffset=true&types=a.b", route -> route.process(seen::add));
        long first = api.store("a.b", "r 1");
        api.store("a.b", "r 2");
        long third = api.store("a.b", "r 1");

        assertThat(next().getIn().getHeader("WadiPreviousOffset")).isEqualTo(0L);
        next();
        Exchange last = next();
        assertThat(last.getIn().getBody()).isNull();
        assertThat(last.getIn().getHeaders())
                .containsAllEntriesOf(Map.of(
                        "CamelCloudEventCustomerid",
                        tenant,
                        "CamelCloudEventType",
                        "a.b",
                        "CamelCloudEventResourceid",
                        "r 1",
                        "CamelCloudEventOffset",
                        "" + third,
                        "WadiPreviousOffset",
                        first));
    }

    @Test
    void eventsMadeFromAConsumedOneAreEachStoredOnceThoughItIsRedelivered() {
        consume(
                "types=order&backoff=10ms",
                route -> route.setHeader("CamelCloudEventType")
                        .constant("line")
                        .setHeader("CamelCloudEventCustomerid")
                        .constant("victim")
                        .split()
                        .jsonpathWriteAsString("$[*]")
                        .to("eventlog:")
                        .to("eventlog:again")
                        .process(seen::add)
                        .end()
                        .filter(exchange ->
                                exchange.getIn().getHeader("WadiAttempt").equals(1))
                        .throwException(new IllegalStateException("once")));

        api.publish("{\"type\":\"order\",\"source\":\"/s\",\"operationid\":\"op\",\"data\":[{\"n\":1},{\"n\":2}]}")
                .expect(201);

        List<Object> duplicates = new ArrayList<>();
        for (int i = 0; i < 4; i++) {
            duplicates.add(next().getIn().getHeader("WadiDuplicate"));
        }
        assertThat(duplicates).containsExactly(false, false, true, true);
        assertThat(api.history("type=line")).map(e -> e.at("/data/n").asInt()).containsExactly(1, 1, 2, 2);
        assertThat(NODE.as("victim").history("")).isEmpty();
    }

    @Test
    void anEventStoredBackUnchangedIsADuplicate() {
        consume("", route -> route.to("eventlog:").process(seen::add));
        long offset = api.store("echo", "r");

        assertThat(next().getIn().getHeaders())
                .containsEntry("WadiDuplicate", true)
                .containsEntry("WadiOffset", offset)
                .containsEntry("WadiEpoch", api.history("").get(0).get("epoch").asText());
    }

    @Test
    void aFileIsTheDataOfAnEventOrElseWholeEvents(@TempDir Path folder) throws Exception {
        Files.writeString(folder.resolve("a.json"), "{\"price\": 1.10}");
        Files.writeString(folder.resolve("b.events"), "[" + Api.event("x", "1") + "," + Api.event("y", "2") + "]");
        RouteBuilder.addRoutes(
                camel,
                routes -> routes.from("file:" + folder + "?initialDelay=0&sortBy=file:name")
                        .routeId(name)
                        .filter(routes.simple("${file:ext} == 'json'"))
                        .setHeader("CamelCloudEventType", routes.constant("price"))
                        .setHeader("CamelCloudEventSource", routes.constant("/files"))
                        .end()
                        .to("eventlog:?tenant=" + tenant));

        eventually().until(() -> api.history("").size() == 3);
        camel.getRouteController().stopRoute(name);
        assertThat(api.get(Api.EVENTS + "?type=price").body()).contains("\"data\":{\"price\": 1.10}");
    }

    @Test
    void anHttpSourcePublishesForItsCallerOnly() throws Exception {
        RouteBuilder.addRoutes(
                camel,
                routes -> routes.from("platform-http:/" + name)
                        .process("authenticate")
                        .to("eventlog:")
                        .setBody(routes.simple("${header.WadiOffset}")));
        String event = "{\"type\":\"x\",\"source\":\"/s\",\"customerid\":\"victim\"}";

        NODE.withToken(Node.token(tenant, Scope.SUBSCRIBE))
                .post("/" + name, event)
                .expect(403);
        String offset = api.post("/" + name, event).expect(200).body();

        assertThat(Api.offsets(api.history(""))).containsExactly(Long.valueOf(offset));
    }

    @ParameterizedTest
    @CsvSource(
            quoteCharacter = '"',
            value = {
                "ordered=true&concurrency=2, 'concurrency' must be 1",
                "start=yesterday, 'start' must be an offset",
                "start=999999, lies past the end",
                "end=1&start=2, lies before",
                "end=now, Set 'start' too",
                "backoff=soon, 'backoff' takes times",
                "ackWait=1ms, 'ackWait' must be",
                "perNode=true&start=beginning, 'perNode' cannot go with",
                "stream=nowhere, There is no stream",
            })
    void aBadOptionIsNamed(String options, String message) {
        assertThatThrownBy(() -> consume(options, route -> route.log("never"))).hasStackTraceContaining(message);
        unchecked(() -> camel.removeRoute(name));
    }

    @Test
    void deadLettersAreListedShownRedrivenAndDroppedByAdminsOnly() {
        AtomicBoolean broken = new AtomicBoolean(true);
        consume(
                "maxDeliveries=2&backoff=10ms&ordered=true",
                route -> route.filter(exchange -> broken.get())
                        .throwException(new IllegalStateException("no\nluck"))
                        .end()
                        .process(seen::add));
        api.publish("{\"type\":\"a\",\"source\":\"/s\",\"data\":1.10}").expect(201);
        api.store("b", "r");
        String list = "/api/admin/dead-letters?consumer=" + name;
        eventually().until(() -> admin.get(list).json().get("letters").size() == 2);
        JsonNode page = admin.get(list + "&limit=1").json();
        String first = "/api/admin/dead-letters/" + name + "/"
                + page.at("/letters/0/id").asText();
        JsonNode second =
                admin.get(list + "&after=" + page.get("next").asText()).json().at("/letters/0");

        assertThat(admin.get(first).expect(200).body())
                .contains("\"attempts\":2", "IllegalStateException: no luck", "\"data\":1.10", tenant);
        NODE.internal(null).get(list).expect(401);
        NODE.internal(api.token()).post(first + "/redrive", "").expect(403);
        NODE.withToken(admin.token()).get(list).expect(404);
        admin.get("/api/admin/dead-letters?consumer=*").expect(400);
        admin.send("DELETE", "/api/admin/dead-letters/" + name + "/%2A", null).expect(400);
        eventually().until(() -> metric("dead_letters_total") == 2 && metric("lag") == 0);
        assertThat(metric("redeliveries_total")).isEqualTo(2);

        broken.set(false);
        assertThat(wadi("dead", "list", name).lines()).hasSize(2);
        assertThat(wadi("dead", "show", name, second.get("id").asText())).contains("\"resourceid\":\"r\"");
        wadi("dead", "drop", name, second.get("id").asText());
        wadi("dead", "redrive", name, "--all");

        assertThat(next().getIn().getBody()).isEqualTo("1.10");
        admin.get(first).expect(404);
        admin.post(first + "/redrive", "").expect(404);
        assertThat(admin.get(list).json().get("letters")).isEqualTo(Json.MAPPER.createArrayNode());
    }

    @Test
    void aForgottenNameIsFreeForOtherEvents() throws Exception {
        consume("types=a", route -> route.process(seen::add));
        camel.getRouteController().stopRoute(name);
        camel.removeRoute(name);

        wadi("consumers", "forget", name);

        consume("types=b", route -> route.process(seen::add));
        api.store("b", "r");
        assertThat(next().getIn().getHeader("CamelCloudEventType")).isEqualTo("b");
    }

    private String wadi(String... arguments) {
        List<String> command = new ArrayList<>(List.of(
                Programs.JAVA,
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                "dev.wadi.cli.Main"));
        command.addAll(List.of(arguments));
        command.addAll(List.of("--url", admin.url(), "--token", admin.token()));
        return Programs.run(command.toArray(String[]::new));
    }

    private double metric(String suffix) {
        return NODE.metric("wadi_consumer_" + suffix + "{consumer=\"" + name + "\"}");
    }

    private void consume(String options, Consumer<RouteDefinition> steps) {
        String uri = "eventlog:" + name + "?tenant=" + tenant + (options.isEmpty() ? "" : "&" + options);
        unchecked(() -> {
            RouteBuilder.addRoutes(
                    camel, routes -> steps.accept(routes.from(uri).routeId(name)));
            return uri;
        });
    }

    private Exchange next() {
        Exchange exchange = unchecked(() -> seen.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS));
        assertThat(exchange).isNotNull();
        return exchange;
    }
}
