package dev.wadi.publish;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.auth.Caller;
import dev.wadi.auth.SasToken;
import dev.wadi.auth.Scope;
import dev.wadi.event.Patterns;
import dev.wadi.event.Text;
import dev.wadi.testing.Api;
import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Node;
import io.nats.client.api.MessageInfo;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

@Tag("jetstream")
class PublishTest {
    private static final Node NODE = new Node();
    private static final String E = "\"specversion\":\"1.0\",\"id\":\"1\",\"source\":\"/s\",\"type\":\"t\"";
    private static final String[] STRUCTURED = {"Content-Type", "application/cloudevents+json"};
    private static final String[] BATCH = {"Content-Type", "application/cloudevents-batch+json"};
    private static final String TRACE = "00-4bf92f3577b34da6a3ce929d0e0e4736-00f067aa0ba902b7-01";
    private static final String IMPERSONATED = "/api/pubsub/eventing/impersonated-event";

    private final String tenant = Node.unique("t");
    private final Api api = NODE.as(tenant);

    @AfterAll
    static void stop() {
        NODE.close();
    }

    private String storedText() {
        return api.get(Api.EVENTS).body();
    }

    private JsonNode stored() {
        List<JsonNode> history = api.history("");
        assertThat(history).hasSize(1);
        return history.get(0);
    }

    private static MessageInfo message(Api.Reply reply) throws Exception {
        return NatsServer.shared()
                .api()
                .getMessage(NODE.stream(), reply.json().get("offset").asLong());
    }

    private Api.Reply binary(String contentType, byte[] body, String... more) {
        String[] required = {
            "ce-specversion", "1.0", "CE-ID", "1", "ce-source", "/s", "ce-type", "t", "Content-Type", contentType
        };
        return api.send(
                "POST",
                Api.PUBLISH,
                body,
                Stream.concat(Stream.of(required), Stream.of(more)).toArray(String[]::new));
    }

    @Test
    void aBatchWithAVeryLongIdempotencyKeyIsRefused() {
        String batch = "[" + Api.event("t", "r") + "]";
        NODE.newTenant().publish(batch, "Idempotency-Key", "k".repeat(512)).expect(200);
        assertThat(NODE.newTenant()
                        .publish(batch, "Idempotency-Key", "k".repeat(513))
                        .expect(400)
                        .text("field"))
                .isEqualTo("Idempotency-Key");
    }

    @Test
    void aRetryGetsTheFirstOffsetAndIsNotStoredAgain() {
        Api.Reply first = api.publish("{" + E + "}", "Content-Type", "Application/CloudEvents+JSON; charset=UTF-8")
                .expect(201);
        Api.Reply again = api.publish("{" + E + "}", STRUCTURED).expect(200);
        assertThat(first.body())
                .isEqualTo("{\"id\":\"1\",\"offset\":\"%s\",\"epoch\":\"%s\",\"duplicate\":%s}"
                        .formatted(
                                stored().get("offset").asText(),
                                stored().get("epoch").asText(),
                                false));
        assertThat(again.body()).isEqualTo(first.body().replace("false", "true"));
        assertThat(stored().has("time"))
                .as("structured events are not completed")
                .isFalse();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
            "data":{"n":811223344556677889,"p":2.50,"e":1E400,"b":1,"a":-0.0}
            "data":"{\\"a\\":1}"
            "data":null
            "data":1.10
            "data_base64":"AJz/"
            "retries":3,"urgent":true,"time":"2026-03-01T09:30:00.123456789+02:00"
            "subject":"größe 😀 \\"q\\" \\\\"
            """)
    void membersAreKeptAsTheyWereWritten(String members) {
        api.publish("{" + E + "," + members + "}", STRUCTURED).expect(201);
        assertThat(storedText()).contains(members);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '\'', textBlock = """
            {E,"type":"u"}                       | Duplicate
            {E,"data":{"a":1,"a":2}}             | Duplicate
            {E} x                                | not valid JSON
            {E}{E}                               | more after the end
            {E,"Region":"eu"}                    | lower-case
            {E,"n":1.5}                          | 32-bit integer
            {E,"n":3000000000}                   | 32-bit integer
            {E,"meta":{}}                        | move it into
            {E,"time":"2026-02-30T00:00:00Z"}    | RFC 3339
            {E,"time":"2026-03-01 09:30:00Z"}    | RFC 3339
            {E,"data":1,"data_base64":"AA=="}    | not both
            {E,"data_base64":"@@"}               | Base64
            {E,"dataschema":"relative"}          | absolute URI
            {E,"istransient":"maybe"}            | true or false
            {E,"resourceid":"\\ud800"}           | surrogate
            {"id":"1","source":"/s","type":"t"}  | specversion
            {"specversion":"0.3","id":"1","source":"/s","type":"t"}        | "1.0"
            {"specversion":"1.0","id":"","source":"/s","type":"t"}         | not empty
            {"specversion":"1.0","id":"1","source":"a b","type":"t"}       | URI reference
            {"specversion":"1.0","id":"1","source":"/s","type":"wadi.gap"} | reserved
            [{E}]                                | cloudevents-batch
            ''                                   | empty
            """)
    void aBadStructuredEventIsA400ThatSaysWhy(String body, String cause) {
        Api.Reply reply = api.publish(body.replace("{E", "{" + E), STRUCTURED).expect(400);
        assertThat(reply.header("Content-Type")).isEqualTo("application/problem+json");
        assertThat(reply.text("detail")).contains(cause);
        assertThat(reply.text("field")).isNotEmpty();
        assertThat(api.history("")).isEmpty();
    }

    @Test
    void bytesThatAreNotUtf8AreRefused() {
        for (String bad : List.of("\u00E9", "\u00C0\u00AF", "\u00ED\u00A0\u0080")) {
            byte[] body = ("{" + E + ",\"data\":\"" + bad + "\"}").getBytes(ISO_8859_1);
            assertThat(api.send("POST", Api.PUBLISH, body, STRUCTURED)
                            .expect(400)
                            .text("detail"))
                    .contains("UTF-8");
        }
    }

    @Test
    void theTokenDecidesWhoPublished() throws Exception {
        Caller caller = new Caller(
                tenant, "u 1", "p&=", "i", Instant.now().plusSeconds(60), Scope.DEFAULT, Patterns.ANY, Patterns.ANY);
        String claims = ",\"customerid\":\"other\",\"userid\":\"root\",\"offset\":1.5,\"epoch\":\"x\"}";
        Api.Reply reply = NODE.withToken(SasToken.sign(caller, Node.SECRET))
                .publish("{" + E + claims, STRUCTURED)
                .expect(201);

        assertThat(new String(message(reply).getData(), UTF_8))
                .isEqualTo("{" + E + ",\"customerid\":\"" + tenant
                        + "\",\"projectid\":\"p&=\",\"userid\":\"u 1\",\"identityid\":\"i\"}");
        assertThat(stored().get("offset")).isEqualTo(reply.json().get("offset"));
        assertThat(NODE.as("other").history("")).isEmpty();
    }

    @Test
    void theStoredMessageHasItsSubjectAndOnlyAllowedHeaders() throws Exception {
        String event =
                "{\"type\":\"a.b\",\"source\":\"/s\",\"id\":\"größe-1\",\"resourceid\":\"a.* >\\r\\n\",\"dataschema\":\"https://x.example/ü\"}";
        String[] headers = {"Cookie", "a=b", "Nats-Rollup", "all", "traceparent", TRACE, "tracestate", "a=b"};
        Api.Reply reply = api.post(Api.PUBLISH + "?Set-Cookie=x&Location=y", event, headers)
                .expect(201);

        MessageInfo message = message(reply);
        assertThat(message.getSubject())
                .isEqualTo("events." + NODE.environment() + "." + tenant + ".a_2Eb.a_2E_2A_20_3E_0D_0A");
        assertThat(message.getHeaders().keySet())
                .contains("Nats-Msg-Id", "Content-Type", "Content-Schema", "traceparent", "tracestate")
                .isSubsetOf(
                        "Nats-Msg-Id",
                        "Nats-Expected-Stream",
                        "Content-Type",
                        "Content-Schema",
                        "traceparent",
                        "tracestate");
        assertThat(reply.headers().map().keySet())
                .map(String::toLowerCase)
                .containsOnly("content-type", "content-length");
        api.publish(event).expect(200);
        assertThat(api.history("resource=" + Text.percentEncode("a.* >\r\n"))).hasSize(1);
        assertThat(api.history("resource=" + Text.percentEncode("a.x >\r\n"))).isEmpty();
    }

    @Test
    void noValueTurnsDeduplicationOff() {
        String event = "{" + E + ",\"dataschema\":\"https://x.example/Nats-Msg-Id\"}";
        api.publish(event, "traceparent", TRACE, "tracestate", "a=Nats-Msg-Id").expect(201);
        api.publish(event, "traceparent", TRACE, "tracestate", "a=Nats-Msg-Id").expect(200);
    }

    @Test
    void anIdempotencyKeyMakesRetriesSafeWithoutMergingABatch() {
        String two = "[" + Api.event("t", "r") + "," + Api.event("t", "r") + "]";
        List<Long> first = Api.offsets(api.publish(two, "Idempotency-Key", "k").json());
        assertThat(Api.offsets(api.publish(two, "Idempotency-Key", "k").json()))
                .isEqualTo(first)
                .doesNotHaveDuplicates();
        api.publish(Api.event("t", "r"), "Idempotency-Key", "single").expect(201);
        api.publish(Api.event("t", "r"), "Idempotency-Key", "single").expect(200);
    }

    @Test
    void binaryModeTakesJsonTextAndBytes() {
        binary("application/vnd.shop.v2+json", " {\"p\": 2.50}\n".getBytes(UTF_8), "ce-subject", "caf%C3%A9%20%2541+")
                .expect(201);
        assertThat(storedText())
                .contains(
                        "\"data\":{\"p\": 2.50}}",
                        "\"subject\":\"café %41+\"",
                        "\"datacontenttype\":\"application/vnd.shop.v2+json\"");

        binary("text/plain; charset=ISO-8859-1", "caf\u00E9\n".getBytes(ISO_8859_1), "Idempotency-Key", "text")
                .expect(201);
        binary("application/octet-stream", new byte[] {0, (byte) 0x9C, (byte) 0xFF}, "Idempotency-Key", "bytes")
                .expect(201);
        List<JsonNode> history = api.history("");
        assertThat(history.get(1).get("data").asText()).isEqualTo("café\n");
        assertThat(history.get(2).get("data_base64").asText()).isEqualTo("AJz/");
        assertThat(history.get(2).has("data")).isFalse();
    }

    @Test
    void binaryModeRefusesWhatItCannotReadOneWay() {
        binary("application/json", "{".getBytes(UTF_8)).expect(400);
        binary("application/json", "1,\"customerid\":\"other\"".getBytes(UTF_8)).expect(400);
        assertThat(binary("text/plain", new byte[0], "ce-subject", "100%")
                        .expect(400)
                        .text("field"))
                .isEqualTo("ce-subject");
        assertThat(binary("text/plain", new byte[0], "ce-type", "again")
                        .expect(400)
                        .text("detail"))
                .contains("twice");
        binary("text/plain", new byte[0], "ce-subject", "%C0%A0").expect(400);
    }

    @ParameterizedTest
    @CsvSource({"application/x-www-form-urlencoded", "application/json-patch+json", "text/plain"})
    void theShortFormIsCompleted(String contentType) {
        Api.Reply reply = api.publish(
                "{\"Type\":\"a.b\",\"Source\":\"/x\",\"IsTransient\":\"false\",\"Data\":{\"Key\":1}}",
                "Content-Type",
                contentType,
                "Accept",
                "text/plain");
        assertThat(reply.expect(201).header("Content-Type")).isEqualTo("application/json");
        assertThat(stored().get("id").asText()).isEqualTo(reply.text("id"));
        assertThat(stored().get("specversion").asText()).isEqualTo("1.0");
        assertThat(Instant.parse(stored().get("time").asText())).isBeforeOrEqualTo(Instant.now());
        assertThat(stored().at("/data/Key").asInt()).isEqualTo(1);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            2026-03-01 09:30:00.5+0100 | 2026-03-01T09:30:00.5+01:00
            2026-03-01t09:30z          | 2026-03-01T09:30:00Z
            2026-03-01 09:30:00 UTC    | 2026-03-01T09:30:00Z
            """)
    void theShortFormTakesTimesAsPeopleWriteThem(String given, String expected) {
        api.publish("{\"type\":\"t\",\"source\":\"/s\",\"time\":\"" + given + "\"}")
                .expect(201);
        assertThat(stored().get("time").asText()).isEqualTo(expected);
    }

    @Test
    void theShortFormRefusesWhatIsAmbiguous() {
        assertThat(api.publish("{\"type\":\"t\",\"source\":\"/s\",\"time\":\"2026-03-01T09:30:00\"}")
                        .expect(400)
                        .text("detail"))
                .contains("no time zone");
        assertThat(api.publish("{\"type\":\"t\",\"Type\":\"u\",\"source\":\"/s\"}")
                        .expect(400)
                        .text("detail"))
                .contains("twice");
        assertThat(api.publish("{\"type\":\"t\"}").expect(400).text("field")).isEqualTo("source");
    }

    @Test
    void aBatchIsCheckedWholeBeforeAnyOfItIsStored() {
        String good = "{" + E + "}";
        for (String bad : List.of(
                "{}", good.replace("\"t\"", "\"wadi.x\""), good.replace("\"t\"", "\"" + "t".repeat(257) + "\""))) {
            String batch = "[" + good + "," + bad + "," + good + "]";
            assertThat(api.publish(batch, BATCH).expect(400).text("detail")).contains("index 1");
        }
        assertThat(api.history("")).isEmpty();
        assertThat(api.publish("[]", BATCH).expect(200).body()).isEqualTo("[]");
        assertThat(api.publish("[" + good + "," + good + "]", BATCH)
                        .expect(200)
                        .json()
                        .findValuesAsText("duplicate"))
                .containsExactly("false", "true");
    }

    @Test
    void limitsAreKeptAndNamed() {
        assertThat(api.storeMany(1000, 1)).isSorted();
        assertThat(api.publish("[" + String.join(",", Collections.nCopies(1001, Api.event("t", "r"))) + "]")
                        .expect(413)
                        .text("detail"))
                .contains("1000");
        api.publish("{" + E + ",\"data\":" + "[".repeat(199) + "]".repeat(199) + "}")
                .expect(201);
        assertThat(api.publish("{" + E + ",\"data\":" + "[".repeat(100_000))
                        .expect(400)
                        .text("detail"))
                .contains("200");
        api.storeMany(1, 1_040_000);
        assertThat(api.publish("{" + E + ",\"data\":\"" + "x".repeat((1 << 20) - 150) + "\"}")
                        .expect(413)
                        .text("detail"))
                .contains("1048576");
        assertThat(api.publish(" ".repeat(9 << 20)).expect(413).text("detail")).contains("wadi.limits.request-size");
        assertThat(api.publish("{}", "Content-Encoding", "gzip").expect(400).text("detail"))
                .contains("Compressed");
        api.get(Api.PUBLISH).expect(405);
        api.get("/nowhere").expect(404);
    }

    @Test
    void impersonationNeedsTheInternalPortAndItsScope() {
        String token = Node.token("service", Scope.IMPERSONATE);
        String path = IMPERSONATED + "?customerId=" + tenant + "&userId=u&projectId=p";
        NODE.withToken(token).post(path, Api.event("t", "r")).expect(404);
        NODE.internal(null).post(path, Api.event("t", "r")).expect(401);
        NODE.internal(Node.token("service")).post(path, Api.event("t", "r")).expect(403);
        NODE.internal(token).post(IMPERSONATED, Api.event("t", "r")).expect(400);
        NODE.as("other2")
                .post(Api.PUBLISH + "?customerId=" + tenant + "&WadiCaller=" + tenant, Api.event("t", "r"))
                .expect(201);

        NODE.internal(token).post(path, Api.event("t", "r")).expect(201);
        assertThat(List.of(
                        stored().get("userid").asText(),
                        stored().get("projectid").asText()))
                .containsExactly("u", "p");
    }

    @Test
    void publishesAndRefusalsAreCounted() {
        double stored = NODE.metric("wadi_published_total{outcome=\"stored\"}");
        double refused = NODE.metric("wadi_refused_total{status=\"400\"}");
        api.storeMany(3, 1);
        api.publish("{}");
        assertThat(NODE.metric("wadi_published_total{outcome=\"stored\"}")).isEqualTo(stored + 3);
        assertThat(NODE.metric("wadi_refused_total{status=\"400\"}")).isEqualTo(refused + 1);
        api.get("/observe/metrics").expect(404);
    }
}
