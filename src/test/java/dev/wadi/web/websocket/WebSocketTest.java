package dev.wadi.web.websocket;

import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.wadi.auth.Caller;
import dev.wadi.auth.SasToken;
import dev.wadi.auth.Scope;
import dev.wadi.event.Patterns;
import dev.wadi.event.Text;
import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.Subscriber;
import dev.wadi.testing.WebSocketClient;
import dev.wadi.web.SubscriptionBehaviours;
import java.net.http.WebSocketHandshakeException;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("jetstream")
class WebSocketTest extends SubscriptionBehaviours {
    @Override
    protected Subscriber connect(Api api, String query) {
        return api.webSocket(query);
    }

    @Override
    protected int floodMegabytes() {
        return 200;
    }

    private WebSocketClient live(String token) {
        return (WebSocketClient) subscribe(node.withToken(token), "").live();
    }

    private static String refresh(String token) {
        return "{\"token\":\"" + token + "\"}";
    }

    private static String narrowed(String tenant, String resources) {
        return SasToken.sign(
                new Caller(
                        tenant,
                        null,
                        null,
                        null,
                        Instant.now().plusSeconds(600),
                        Scope.DEFAULT,
                        Patterns.ANY,
                        Patterns.of(List.of(resources))),
                Node.SECRET);
    }

    private static int refusal(Api api, String query, String... headers) {
        Throwable failure = catchThrowable(() -> new WebSocketClient(api, query, headers));
        return ((WebSocketHandshakeException) failure.getCause()).getResponse().statusCode();
    }

    @Test
    void takesTheSubprotocolAndATokenInTheQuery() {
        String query = "access_token=" + Text.percentEncode(Node.token("browser"));
        WebSocketClient client =
                (WebSocketClient) subscribe(node.withToken(null), query).live();
        assertThat(client.subprotocol()).isEqualTo("cloudevents.json");
    }

    @Test
    void refusesAnUpgradeWithItsReason() {
        assertThat(refusal(node.withToken(null), "")).isEqualTo(401);
        assertThat(refusal(node.withToken(Node.token("t", Scope.PUBLISH)), "")).isEqualTo(403);
        assertThat(refusal(node.newTenant(), "from=yesterday")).isEqualTo(400);
        assertThat(refusal(node.newTenant(), "filter=type%20%3D")).isEqualTo(400);
        assertThat(refusal(node.newTenant(), "", "Origin", "https://elsewhere.example"))
                .isEqualTo(403);
        assertThat(refusal(node.withToken(narrowed("t", "mine")), "resource=theirs"))
                .isEqualTo(403);
    }

    @Test
    void aRefreshedConnectionOutlivesItsFirstTokenWithoutAHole() {
        String tenant = Node.unique("t");
        String brief = Node.token(tenant, Instant.now().plusSeconds(3));
        WebSocketClient refreshed = live(brief);
        WebSocketClient witness = live(brief);
        long before = node.as(tenant).store("t", "r");
        refreshed.send(refresh(Node.token(tenant)));

        assertThat(witness.closeCode()).isEqualTo(4401);
        long after = node.as(tenant).store("t", "r");
        assertThat(refreshed.offsets(2)).containsExactly(before, after);
    }

    @Test
    void aRefreshThatIsNotAcceptedEndsTheConnection() {
        List<String> messages = List.of(
                refresh(Node.token("other")),
                refresh(Node.token("t", Scope.PUBLISH)),
                refresh("cid=t&ex=1&sig=x"),
                "hello");
        List<Integer> codes = messages.stream()
                .map(message -> {
                    WebSocketClient client = live(Node.token("t"));
                    client.send(message);
                    return client.closeCode();
                })
                .toList();
        assertThat(codes).containsExactly(4403, 4403, 4401, 4400);
    }

    @Test
    void aNarrowedTokenSeesOnlyItsPartAndARefreshCanMoveThatPart() {
        String tenant = Node.unique("t");
        Api all = node.as(tenant);
        WebSocketClient client = live(narrowed(tenant, "a-*"));
        all.store("t", "b-1");
        long visible = all.store("t", "a-1");
        assertThat(client.offsets(1)).containsExactly(visible);
        assertThat(Api.offsets(node.withToken(narrowed(tenant, "a-*")).history("")))
                .containsExactly(visible);

        client.send(refresh(narrowed(tenant, "b-*")));
        eventually().until(() -> {
            all.publish("[" + Api.event("t", "a-2") + "," + Api.event("t", "b-2") + "]");
            return client.next().get("resourceid").asText().equals("b-2");
        });
        all.store("t", "a-3");
        all.store("t", "b-3");
        String resource;
        do {
            resource = client.next().get("resourceid").asText();
        } while (resource.equals("b-2"));
        assertThat(resource).isEqualTo("b-3");
    }

    @Test
    void aReplayClosesNormally() {
        Subscriber replay = subscribe(node.newTenant(), "to=now");
        replay.expect("wadi.subscribed");
        replay.expect("wadi.end");
        assertThat(replay.closeCode()).isEqualTo(1000);
    }
}
