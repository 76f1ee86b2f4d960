package dev.wadi.fuzz;

import static dev.wadi.testing.Programs.PATIENCE;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.wadi.admin.QuietRejections;
import dev.wadi.auth.Scope;
import dev.wadi.event.Json;
import dev.wadi.event.MediaType;
import dev.wadi.event.Text;
import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.WebSocketClient;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletionException;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

/** Damaged input through a whole gateway on JetStream: no 5xx, no error in its log, and no event that it cannot read. */
class GatewayPropertyTest {
    private static final byte[] NO_BODY = {};
    private static final Logger ROOT = (Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME);
    private static final ListAppender<ILoggingEvent> LOGGED = new ListAppender<>();

    private static Node node;

    @BeforeAll
    static void start() {
        node = new Node();
        LOGGED.addFilter(new QuietRejections());
        LOGGED.start();
        ROOT.addAppender(LOGGED);
    }

    @AfterEach
    void nothingWentWrongInside() {
        synchronized (LOGGED) {
            List<ILoggingEvent> logged = List.copyOf(LOGGED.list);
            LOGGED.list.clear();
            assertThat(logged).noneMatch(line -> line.getLevel().equals(Level.ERROR));
        }
    }

    @AfterAll
    static void stop() {
        ROOT.detachAppender(LOGGED);
        node.close();
    }

    @Test
    void aPublishIsRefusedOrCanBeReadBack() {
        Fuzz.bothWays(200, dice -> {
            Api api = node.newTenant();
            Sample sample = new Sample(dice);
            Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
            headers.putAll(sample.otherHeaders());
            String form = dice.pick(MediaType.STRUCTURED, MediaType.BATCH, "short", "binary");
            String body = Fuzz.wire(form.equals("short") ? sample.shortForm() : sample.structured());
            if (form.equals("binary")) {
                headers.putAll(sample.headers());
            } else if (!form.equals("short")) {
                headers.put("Content-Type", form);
                body = form.equals(MediaType.BATCH) ? "[" + body + "]" : body;
            }
            boolean whole = dice.oneIn(5);
            if (!whole && (headers.isEmpty() || dice.oneIn(2))) {
                body = dice.damage(body);
            } else if (!whole) {
                headers.compute(dice.pick(List.copyOf(headers.keySet())), (name, value) -> dice.damage(value));
            }
            headers.put("Authorization", "Bearer " + api.token());

            Api.Reply reply = RawHttp.send(port(), "POST", Api.PUBLISH, headers, body.getBytes(ISO_8859_1));

            if (!isAccepted(reply)) {
                assertThat(whole).as(reply.body()).isFalse();
                return false;
            }
            for (String offset : reply.json().findValuesAsText("offset")) {
                Api.Reply page = api.get(Api.EVENTS + "?from=" + offset + "&to=" + offset);
                assertThat(page.expect(200).body()).contains("\"offset\":\"" + offset + "\"");
                if (whole && !form.equals("binary") && sample.storedData() != null) {
                    assertThat(page.body()).contains(sample.storedData());
                }
            }
            return true;
        });
    }

    @Test
    void aDamagedSubscriptionIsAnsweredOrRefused() {
        Api api = node.newTenant();
        api.store("a", "r");
        Fuzz.bothWays(200, dice -> {
            String query = dice.pick("type=a*&resource=r&source=/test", "filter=LENGTH(id)%3E1", "client=c&limit=5")
                    + dice.pick("&from=1&to=now", "&after=0&epoch=e", "&from=end", "&from=1&to=2");
            String token = "&access_token=" + Text.percentEncode(api.token());
            Map<String, String> headers = new TreeMap<>(dice.pick(List.of(
                    Map.of("Accept", "application/json"),
                    Map.of("Accept", "text/event-stream", "Last-Event-ID", "e:1"),
                    Map.of("Upgrade", "websocket", "Connection", "Upgrade", "Origin", "http://localhost"))));
            if (headers.containsKey("Upgrade")) {
                headers.putAll(Map.of("Sec-WebSocket-Key", "dGhlIHNhbXBsZSBub25jZQ==", "Sec-WebSocket-Version", "13"));
            }
            switch (dice.below(5)) {
                case 0 -> token = dice.damage(token);
                case 1 -> headers.compute(dice.pick(List.copyOf(headers.keySet())), (name, v) -> dice.damage(v));
                default -> query = dice.damage(query);
            }
            return isAccepted(RawHttp.send(port(), "GET", Api.EVENTS + "?" + query + token, headers, NO_BODY));
        });
    }

    /** curl sends what is typed, and browsers percent-encode it. */
    @Test
    void aQueryValueMeansTheSameTextEncodedOrNotAndIsRefusedUnlessItIsUtf8() {
        Fuzz.always(20, dice -> {
            Api api = node.newTenant();
            String type = dice.name() + "é";
            api.publish(new String(Json.bytes(Map.of("type", type, "source", "/s")), UTF_8))
                    .expect(201);
            String encoded = Text.percentEncode(type).replace("%20", dice.pick("%20", "+"));
            String link = Api.EVENTS + "?type=" + encoded.replace("%C3%A9", "%E9");
            Map<String, String> token = Map.of("Authorization", "Bearer " + api.token());

            assertThat(RawHttp.send(port(), "GET", link, token, NO_BODY)
                            .expect(400)
                            .text("detail"))
                    .contains("UTF-8");
            for (String accent : List.of("%C3%A9", Fuzz.wire("é"))) {
                Api.Reply page = RawHttp.send(port(), "GET", link.replaceAll("%E9(?!%[89AB])", accent), token, NO_BODY);
                assertThat(page.expect(200).json().findValuesAsText("type")).containsExactly(type);
            }
        });
    }

    @Test
    void aDamagedUrlOfTheOtherEndpointsIsAnsweredOrRefused() {
        Map<String, String> headers = Map.of("Authorization", "Bearer " + Node.token("ops", Scope.values()));
        Fuzz.bothWays(100, dice -> {
            String[] request = dice.pick(
                            "POST /v1/subscribe/negotiate?negotiateVersion=1",
                            "POST /v1/subscribe?id=" + "A".repeat(44),
                            "POST /api/pubsub/eventing/impersonated-event?customerId=a&userId=u&projectId=p",
                            "GET /api/admin/dead-letters?consumer=c&limit=5&after=1",
                            "GET /api/admin/dead-letters/c/e-1",
                            "POST /api/admin/dead-letters/c/e-1/redrive",
                            "DELETE /api/admin/consumers/c")
                    .split(" /", 2);
            int port = request[1].startsWith("v1") ? port() : node.gateway().internalPort();
            byte[] body = request[0].equals("POST") ? Api.event("a", "r").getBytes(UTF_8) : NO_BODY;
            return isAccepted(RawHttp.send(port, request[0], "/" + dice.damage(request[1]), headers, body));
        });
    }

    @Test
    void aWebSocketThatIsSentADamagedTokenIsClosedWithAReason() {
        Api api = node.newTenant();
        Fuzz.always(30, dice -> {
            try (WebSocketClient socket = api.webSocket("")) {
                socket.send(dice.damage("{\"token\":\"cid=a&ex=1&sig=x\"}".getBytes(UTF_8)));
                assertThat(socket.closeCode()).isIn(4400, 4401);
            }
        });
    }

    @Test
    void aHubAnswersDamagedCallsHoweverTheyAreCutOrClosesWithAReason() {
        Api api = node.newTenant();
        api.store("a", "r");
        Fuzz.bothWays(60, dice -> {
            // No call becomes type 7, the client's own close, which has no answer.
            String calls = "{\"protocol\":\"json\",\"version\":1}\u001e"
                    + dice.some(4, "", () -> dice.damage(Sample.hubCall(dice)).replaceAll("(:\\s*)7", "$18") + "\u001e")
                    + "{\"type\":1,\"invocationId\":\"last\",\"target\":\"Unsubscribe\",\"arguments\":[\"s\"]}\u001e";
            BlockingQueue<String> heard = new LinkedBlockingQueue<>();
            try (WebSocketClient hub = new WebSocketClient(api, "/v1/subscribe", heard::add, new String[0])) {
                sendUntilClosed(hub, dice.cut(calls.getBytes(ISO_8859_1)));
                boolean refused = false;
                while (true) {
                    String message = heard.poll(PATIENCE.toSeconds(), TimeUnit.SECONDS);
                    assertThat(message).endsWith("\u001e").doesNotContainPattern("(\"error\":|\\[)\"45\\d\\d");
                    refused |= message.contains("\"error\":") || message.contains("\"target\":\"Error\"");
                    if (message.contains("\"invocationId\":\"last\"") || message.contains("\"type\":7")) {
                        return refused;
                    }
                }
            }
        });
    }

    private static void sendUntilClosed(WebSocketClient socket, List<byte[]> pieces) {
        try {
            pieces.forEach(socket::send);
        } catch (CompletionException closed) {
            // What the hub said before it closed is judged.
        }
    }

    /** A refusal without problem JSON comes from the HTTP codec, before Wadi sees the request. */
    private static boolean isAccepted(Api.Reply reply) {
        assertThat(reply.status()).as(reply.body()).isLessThan(500);
        if (reply.status() >= 400 && "application/problem+json".equals(reply.header("Content-Type"))) {
            Fuzz.assertClear(reply.text("detail"));
        }
        return reply.status() < 400;
    }

    private static int port() {
        return node.gateway().port();
    }
}
