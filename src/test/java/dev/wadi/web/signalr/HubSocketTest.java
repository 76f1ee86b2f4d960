package dev.wadi.web.signalr;

import static dev.wadi.testing.Programs.eventually;
import static dev.wadi.web.signalr.HubClient.HUB;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIOException;

import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.nio.charset.StandardCharsets;
import java.time.Instant;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.MethodOrderer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestMethodOrder;

@TestMethodOrder(MethodOrderer.OrderAnnotation.class)
class HubSocketTest extends HubBehaviours {
    private Node idle;
    private HubClient quiet;
    private HubClient mute;

    /** Their 15 seconds pass while the other tests run. */
    @BeforeAll
    void connectAndFallSilent() {
        idle = new Node();
        quiet = dial(idle.newTenant(), HUB).greet();
        mute = dial(idle.newTenant(), HUB);
    }

    @AfterAll
    void stopIdleNode() {
        idle.close();
    }

    @Override
    HubClient dial(Api api, String hub) {
        return new HubClient.OnSocket(api, hub);
    }

    @Test
    void aSocketMayLandOnAnotherNodeThanItsNegotiation() {
        Api api = node.newTenant();
        String id;
        try (Node other = new Node("wadi.environment", node.environment())) {
            id = HubClient.negotiate(other.withToken(api.token()), HUB);
        }
        HubClient client = closedAfterwards(dial(api, HUB + "?id=" + id)).greet();
        assertThat(client.invoke("Subscribe", "{'subscriptionId':'s'}")).isEmpty();
    }

    @Test
    void aRefreshedConnectionOutlivesItsFirstTokenWithoutAHole() {
        String tenant = Node.unique("t");
        Api brief = node.withToken(Node.token(tenant, Instant.now().plusSeconds(3)));
        HubClient refreshed = (HubClient) subscribe(brief, "").live();
        HubClient witness = greeted(brief);
        long before = brief.store("t", "r");
        assertThat(refreshed.invoke("Refresh", "'" + Node.token(tenant) + "'")).isEmpty();

        assertThat(witness.closeCode()).isEqualTo(4401);
        long after = node.as(tenant).store("t", "r");
        assertThat(refreshed.offsets(2)).containsExactly(before, after);
    }

    @Test
    @org.junit.jupiter.api.Order(Integer.MAX_VALUE)
    void aQuietConnectionIsPingedAndOneWithNoHandshakeIsClosed() {
        assertThat(quiet.anyAnswer()).hasToString("{\"type\":6}");
        assertThat(mute.answer().get("error").asText()).startsWith("4408: ");
    }

    @Test
    void aClientThatPingsButNeverReadsIsCutOff() throws Exception {
        try (Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), node.gateway().port())) {
            OutputStream out = socket.getOutputStream();
            out.write(("GET " + HUB + " HTTP/1.1\r\nHost: h\r\nConnection: Upgrade\r\nUpgrade: websocket\r\n"
                            + "Sec-WebSocket-Version: 13\r\nSec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==\r\n"
                            + "Authorization: Bearer " + Node.token("t") + "\r\n\r\n")
                    .getBytes(StandardCharsets.US_ASCII));
            assertThat(socket.getInputStream().readNBytes(12)).asString().endsWith("101");
            byte[] ping = new byte[2 + 4 + 125];
            ping[0] = (byte) 0x89;
            ping[1] = (byte) (0x80 | 125);
            assertThatIOException().isThrownBy(() -> {
                for (int i = 0; i < 500_000; i++) {
                    out.write(ping);
                }
            });
        }
        eventually().until(() -> node.metric("wadi_connections") == 0);
    }
}
