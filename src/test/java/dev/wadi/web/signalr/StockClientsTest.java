package dev.wadi.web.signalr;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.microsoft.signalr.HubConnectionBuilder;
import com.microsoft.signalr.TransportEnum;
import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.Programs;
import dev.wadi.testing.ScriptClient;
import dev.wadi.testing.Subscriber;
import io.reactivex.rxjava3.core.Single;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

/** Microsoft's own clients, with their default options but for the transport. */
class StockClientsTest {
    private static final String PAGE = "http://127.0.0.1:" + Programs.freePort();
    private static final String DATA = "{\"n\":811223344556677889,\"s\":\"größe \\\" \\u001e 😀\"}";

    private static Node node;

    @BeforeAll
    static void start() {
        node = new Node();
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    private static void expectDataUntouched(Api api, Subscriber client) {
        api.publish("{\"type\":\"t\",\"source\":\"/s\",\"data\":" + DATA + "}").expect(201);
        assertThat(client.nextText()).endsWith(DATA + "}");
    }

    @ParameterizedTest
    @EnumSource(names = {"ALL", "LONG_POLLING"})
    void theJavaClientCallsEveryMethod(TransportEnum transport) {
        Api api = node.newTenant();
        try (JavaClient client = new JavaClient(api, transport)) {
            assertThatThrownBy(() -> client.invoke("Subscribe", Map.of())).hasMessageContaining("subscriptionId");
            client.invoke("Subscribe", Map.of("subscriptionId", "s", "condition", Map.of("offset", 200)));
            expectDataUntouched(api, client.live());
            client.invoke("Refresh", api.token());
            List<Long> burst = api.storeMany(500, 500);
            assertThat(client.offsets(500)).isEqualTo(burst);

            client.invoke("Unsubscribe", "s");
            api.store("unwanted", "r");
            client.invoke("Replay", Map.of("subscriptionId", "r", "from", burst.get(1), "to", burst.get(3)));
            assertThat(client.offsets(3)).isEqualTo(burst.subList(1, 4));
            client.expect("wadi.end");
        }
    }

    @ParameterizedTest
    @CsvSource({"node,default", "node,LongPolling", "node,skipNegotiation", "page,default", "page,LongPolling"})
    void theJavaScriptClientReconnectsAcrossARestartWithoutAHole(String where, String mode) {
        Api api = node.newTenant();
        int port = Programs.freePort();
        String[] settings = {
            "wadi.environment", node.environment(), "wadi.http.origins", PAGE, "wadi.http.port", "" + port
        };
        String hub = "http://127.0.0.1:" + port + HubClient.HUB;
        Node first = new Node(settings);
        try (first;
                Subscriber client = new ScriptClient(where.replace("page", PAGE), "hub", hub, api.token(), mode)) {
            assertThat(client.expect("client.refused").get("data").asText()).contains("subscriptionId");
            expectDataUntouched(api, client.live());
            first.close();
            List<Long> missed = api.storeMany(200, 500);
            try (Node second = new Node(settings)) {
                assertThat(client.offsets(200)).isEqualTo(missed);
                long next = second.withToken(api.token()).store("t", "r");
                assertThat(client.offsets(1)).containsExactly(next);
            }
        }
    }

    private static final class JavaClient extends Subscriber {
        private final com.microsoft.signalr.HubConnection hub;

        JavaClient(Api api, TransportEnum transport) {
            hub = HubConnectionBuilder.create(api.url() + HubClient.HUB)
                    .withAccessTokenProvider(Single.just(api.token()))
                    .withTransport(transport)
                    .build();
            hub.on("Update", this::receive, String.class);
            hub.on("Notice", this::receive, String.class);
            hub.start().blockingAwait();
        }

        void invoke(String method, Object argument) {
            hub.invoke(method, argument).blockingAwait();
        }

        @Override
        public void close() {
            hub.close();
        }
    }
}
