package dev.wadi.admin;

import static dev.wadi.testing.Programs.unchecked;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.TextNode;
import com.networknt.schema.SpecVersion.VersionFlag;
import dev.wadi.auth.Scope;
import dev.wadi.event.Json;
import dev.wadi.event.MediaType;
import dev.wadi.subscribe.Notice;
import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.Programs;
import dev.wadi.testing.ScriptClient;
import dev.wadi.testing.Subscriber;
import dev.wadi.testing.WebSocketClient;
import dev.wadi.web.sse.SseClient;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** Holds a gateway's real answers to the descriptions that it serves. */
class DescriptionsTest {
    private static final Node NODE = new Node("wadi.auth.header", "X-Own-Token");
    private static final Description OPENAPI = served("/openapi.json", VersionFlag.V202012);
    private static final Description ASYNCAPI = served("/asyncapi.json", VersionFlag.V7);
    private static final String SEPARATOR = "\u001e";
    private static final String WHOLE = """
            {"specversion":"1.0","id":"1","source":"/shop","type":"a","subject":"s","time":"2020-01-01T00:00:00Z",\
            "dataschema":"urn:s","resourceid":"7","observedoffset":0,"priority":2,"data":{"n":1.10}}""";

    private final Api api = NODE.newTenant();

    @AfterAll
    static void stop() {
        NODE.close();
    }

    @Test
    void bothDocumentsAreValid() {
        ScriptClient.requireNode();

        assertThat(Programs.run("node", "src/test/js/descriptions.js", api.url()))
                .isEmpty();
    }

    @Test
    void bothNameTheTokenHeaderThatIsSet() {
        assertThat(List.of(OPENAPI, ASYNCAPI))
                .map(served -> served.document()
                        .at("/components/securitySchemes/header/name")
                        .asText())
                .containsOnly("X-Own-Token");
    }

    @Test
    void everyFormOfPublishIsAnsweredAsDescribed() {
        String passing = "{\"type\":\"a\",\"source\":\"/s\",\"istransient\":true}";
        publish(201, MediaType.STRUCTURED, WHOLE);
        publish(200, MediaType.STRUCTURED, WHOLE);
        publish(200, MediaType.BATCH, "[" + WHOLE + "]");
        publish(202, MediaType.JSON, passing);
        publish(200, MediaType.JSON, "[" + passing + "," + Api.event("a", "1") + "]");
        publish(
                201,
                MediaType.JSON,
                ASYNCAPI.document()
                        .requiredAt("/components/schemas/ShortEvent/examples/0")
                        .toString());
        published(201, api.publish("text", "ce-specversion", "1.0", "ce-id", "2", "ce-source", "/s", "ce-type", "a"));
    }

    @Test
    void refusalsAreAsDescribed() {
        String event = Api.event("a", "1");
        publish(400, MediaType.JSON, "{\"type\":\"a\"}");
        publish(400, MediaType.STRUCTURED, event);
        publish(400, MediaType.STRUCTURED, WHOLE.replace("\"1.0\"", "\"0.3\""));
        published(401, NODE.withToken(null).publish(event));
        published(403, NODE.withToken(Node.token("t", Scope.SUBSCRIBE)).publish(event));
        published(409, api.publish(event, "Expected-Offset", "999999"));
        published(413, api.publish(WHOLE.replace("1.10", '"' + "x".repeat(1 << 20) + '"')));
        read(400, api.get(Api.EVENTS + "?limit=1001"));
        read(401, NODE.withToken(null).get(Api.EVENTS));
        read(403, NODE.withToken(Node.token("t", Scope.PUBLISH)).get(Api.EVENTS));
    }

    @Test
    void anOutageIsAnsweredAsDescribed() {
        try (Node busless = new Node("wadi.redis.url", "redis://127.0.0.1:" + Programs.freePort())) {
            published(503, busless.newTenant().publish("{\"type\":\"a\",\"source\":\"/s\",\"istransient\":true}"));
        }
    }

    @Test
    void pagesAreAsDescribedAndTakeTheDescribedParameters() {
        publish(201, MediaType.STRUCTURED, WHOLE);
        api.store("a", "2");
        Api.Reply first = read(200, api.get(Api.EVENTS + "?limit=1"));
        assertThat(first.header("Link")).isNotNull();
        assertThat(read(200, api.get(Api.EVENTS + "?after=1&epoch=older")).body())
                .contains("wadi.reset");

        List<String> described = new ArrayList<>();
        operation(Api.EVENTS, "get").get("parameters").forEach(parameter -> {
            if (parameter.get("in").asText().equals("query")) {
                described.add(parameter.get("name").asText());
            }
        });
        // The refusal of an unknown parameter lists the known ones.
        assertThat(api.get(Api.EVENTS + "?unknown=1").text("detail"))
                .endsWith("Use " + String.join(", ", described) + ".");
    }

    @Test
    void socketsAndStreamsDeliverWhatIsDescribed() {
        publish(201, MediaType.STRUCTURED, WHOLE);
        try (WebSocketClient socket = api.webSocket("from=beginning");
                Subscriber stream = new SseClient(Api.HTTP, api, "from=beginning")) {
            String refresh = "{\"token\":\"" + api.token() + "\"}";
            message("refreshSocket", json(refresh));
            socket.send(refresh);
            for (String type : List.of("wadi.subscribed", "a", "wadi.caughtup", "passing")) {
                if (type.equals("passing")) {
                    api.publishTransient(type);
                }
                message("deliverOverSocket", socket.expect(type));
                message("deliverOverStream", stream.expect(type));
            }
        }
    }

    @Test
    void everyKindOfNoticeIsDescribed() {
        assertThat(ASYNCAPI.document().requiredAt("/components/schemas/Notice/properties/type/enum"))
                .map(JsonNode::asText)
                .containsExactlyElementsOf(
                        Stream.of(Notice.Kind.values()).map(Notice.Kind::type).toList());
    }

    @Test
    void theHubTakesAndSendsWhatIsDescribed() {
        publish(201, MediaType.STRUCTURED, WHOLE);
        List<String> records = new CopyOnWriteArrayList<>();
        String calls = """
                {"type":1,"invocationId":"1","target":"Subscribe","arguments":[{"subscriptionId":"s","filter":{"types":["a"],"resources":["7"],"sources":["/*"],"expression":"priority=2"},"condition":{"offset":"point","offsetPoint":1}}]}
                {"type":1,"invocationId":"2","target":"Replay","arguments":[{"subscriptionId":"r","from":1,"to":"now"}]}
                {"type":1,"invocationId":"3","target":"Unsubscribe","arguments":["s"]}
                {"type":1,"invocationId":"4","target":"Refresh","arguments":["%s"]}
                {"type":1,"target":"Refresh","arguments":["not a token"]}
                """.formatted(api.token());
        calls.lines().forEach(call -> message("callHub", json(call)));
        try (WebSocketClient hub = new WebSocketClient(
                api, "/v1/subscribe", text -> records.addAll(List.of(text.split(SEPARATOR))), new String[0])) {
            hub.send(("{\"protocol\":\"json\",\"version\":1}\n" + calls).replace("\n", SEPARATOR));
            Programs.eventually()
                    .untilAsserted(() -> assertThat(records.toString()).contains("wadi.end", "\"Error\""));
        }

        Set<String> seen = new TreeSet<>();
        for (String text : records.subList(1, records.size())) {
            JsonNode record = message("deliverOverHub", json(text));
            assertThat(record.has("error")).as(text).isFalse();
            String target = record.path("target").asText("completion");
            seen.add(target);
            if (target.matches("Update|Notice")) {
                message("deliverOverSocket", json(record.at("/arguments/0").asText()));
            }
        }
        assertThat(seen).containsExactly("Error", "Notice", "Update", "completion");
    }

    /** The description must also agree with the gateway on whether the request is valid. */
    private void publish(int status, String type, String body) {
        JsonNode schema = operation(Api.PUBLISH, "post")
                .at("/requestBody/content")
                .required(type)
                .required("schema");
        assertThat(OPENAPI.faults(schema, json(body)).isEmpty()).as(body).isEqualTo(status != 400);
        published(status, api.publish(body, "Content-Type", type));
    }

    private static void published(int status, Api.Reply reply) {
        answer(operation(Api.PUBLISH, "post"), reply.expect(status));
    }

    private static Api.Reply read(int status, Api.Reply reply) {
        answer(operation(Api.EVENTS, "get"), reply.expect(status));
        return reply;
    }

    private static void answer(JsonNode operation, Api.Reply reply) {
        JsonNode response = OPENAPI.resolve(operation.get("responses").required("" + reply.status()));
        JsonNode schema =
                response.get("content").required(reply.header("Content-Type")).required("schema");
        assertThat(OPENAPI.faults(schema, reply.json())).as(reply.body()).isEmpty();
        response.path("headers").properties().forEach(named -> {
            JsonNode header = OPENAPI.resolve(named.getValue());
            String value = reply.header(named.getKey());
            if (value != null || header.path("required").asBoolean()) {
                assertThat(value).as(named.getKey()).isNotNull();
                assertThat(OPENAPI.faults(header.get("schema"), TextNode.valueOf(value)))
                        .isEmpty();
            }
        });
    }

    /** AsyncAPI has a message match exactly one of its operation's. */
    private static JsonNode message(String operation, JsonNode value) {
        assertThat(ASYNCAPI.document().requiredAt("/operations/" + operation + "/messages"))
                .as("%s in %s", value, operation)
                .filteredOn(message -> ASYNCAPI.faults(ASYNCAPI.resolve(message).required("payload"), value)
                        .isEmpty())
                .hasSize(1);
        return value;
    }

    private static JsonNode operation(String path, String method) {
        return OPENAPI.document().get("paths").required(path).required(method);
    }

    private static Description served(String path, VersionFlag dialect) {
        return new Description(NODE.withToken(null).get(path).expect(200).json(), dialect);
    }

    private static JsonNode json(String text) {
        return unchecked(() -> Json.MAPPER.readTree(text));
    }
}
