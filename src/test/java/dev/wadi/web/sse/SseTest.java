package dev.wadi.web.sse;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.auth.Scope;
import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.Subscriber;
import dev.wadi.web.SubscriptionBehaviours;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

class SseTest extends SubscriptionBehaviours {
    @Override
    protected Subscriber connect(Api api, String query) {
        return new SseClient(Api.HTTP, api, query);
    }

    private static Api.Reply ask(Api api, String query, String lastEventId) {
        return api.get(Api.EVENTS + "?" + query, "Accept", "text/event-stream", "Last-Event-ID", lastEventId);
    }

    @Test
    void noticesAreNamedAndEventsAreNotAndBothHaveIds() {
        Api api = node.newTenant();
        SseClient client = (SseClient) subscribe(api, "").live();
        Api.Reply stored = api.publish(Api.event("stored", "r"));
        client.expect("stored");
        String epoch = stored.text("epoch");
        String before = "id: " + epoch + ":" + (stored.json().get("offset").asLong() - 1);

        assertThat(client.fields)
                .startsWith(List.of("event: wadi.subscribed", before), List.of("event: wadi.caughtup", before))
                .contains(List.of("id: " + epoch + ":" + stored.text("offset")));
    }

    @Test
    void aTransientEventHasNoIdSoTheLastOneStands() {
        Api api = node.newTenant();
        SseClient client = (SseClient) subscribe(api, "").live();
        api.publishTransient("passing");
        client.expect("passing");
        assertThat(client.fields).containsOnlyOnce(List.<String>of());
    }

    @Test
    void theLastEventIdWinsOverTheQuery() {
        Api api = node.newTenant();
        List<Long> stored = api.storeMany(4, 1);
        String id = api.history("").get(0).get("epoch").asText() + ":" + stored.get(1);
        for (String query : List.of("from=beginning", "from=end", "after=0&epoch=other")) {
            try (SseClient client = new SseClient(Api.HTTP, api, query, "Last-Event-ID", id)) {
                assertThat(client.offsets(2)).isEqualTo(stored.subList(2, 4));
            }
        }
    }

    @Test
    void aReplayEndsItsStreamAndItsLastIdIsAnsweredWithNoContent() {
        Api api = node.newTenant();
        SseClient replay = (SseClient) subscribe(api, "to=now");
        replay.expect("wadi.subscribed");
        replay.expect("wadi.end");
        assertThat(replay.closeCode()).isEqualTo(1000);
        ask(api, "to=now", replay.fields.get(1).get(1).substring("id: ".length()))
                .expect(204);
    }

    @Test
    void aRequestThatCanNeverSucceedGetsItsStatus() {
        ask(node.withToken(null), "", "").expect(401);
        ask(node.withToken(Node.token("t", Scope.PUBLISH)), "", "").expect(403);
        ask(node.newTenant(), "from=yesterday", "").expect(400);
        assertThat(ask(node.newTenant(), "", "42").expect(400).text("field")).isEqualTo("Last-Event-ID");
    }

    @Test
    void anEpochWithALineBreakStaysInsideItsField() {
        SseClient client = (SseClient) subscribe(node.newTenant(), "after=0&epoch=a%0Aevent:%20x");
        client.expect("wadi.subscribed");
        assertThat(client.fields.get(0)).containsExactly("event: wadi.subscribed", "id: a%0Aevent%3A%20x:0");
    }

    @Test
    void aStoppingGatewayAnswersWithAnEmptyStreamSoThatBrowsersComeBack() throws Exception {
        Node stopping = new Node();
        Api api = stopping.newTenant();
        Subscriber witness = subscribe(api, "").live();
        CompletableFuture<Void> stopped;
        try (Socket unfinished =
                new Socket(InetAddress.getLoopbackAddress(), stopping.gateway().port())) {
            String head = "POST %s HTTP/1.1\r\nHost: h\r\nAuthorization: Bearer %s\r\nContent-Length: 9\r\n"
                            .formatted(Api.PUBLISH, api.token())
                    + "Expect: 100-continue\r\n\r\n";
            unfinished.getOutputStream().write(head.getBytes(UTF_8));
            assertThat(new BufferedReader(new InputStreamReader(unfinished.getInputStream(), UTF_8)).readLine())
                    .contains("100");
            stopped = CompletableFuture.runAsync(stopping::close, Thread::startVirtualThread);
            assertThat(witness.closeCode()).isEqualTo(1012);

            assertThat(ask(api, "", "").expect(200).body())
                    .startsWith("retry: 1000\n")
                    .doesNotContain("id:", "data:");
            api.get(Api.EVENTS).expect(503);
        }
        stopped.join();
    }
}
