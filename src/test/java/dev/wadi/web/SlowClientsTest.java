package dev.wadi.web;

import static dev.wadi.testing.Programs.eventually;
import static dev.wadi.testing.RawSocket.WEB_SOCKET;
import static dev.wadi.testing.RawSocket.announce;
import static dev.wadi.testing.RawSocket.head;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.quota.Quotas;
import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.RawSocket;
import dev.wadi.testing.Subscriber;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Clients that do not finish what they began, or ask without reading. */
class SlowClientsTest {
    private static final Node NODE = new Node("wadi.limits.silence", "1s");
    private static final String TOKEN = Node.token("slow");
    private static final String EVENT = Api.event("t", "r");

    private final List<RawSocket> open = new ArrayList<>();

    @AfterEach
    void closeSockets() {
        open.forEach(RawSocket::close);
    }

    @AfterAll
    static void stop() {
        NODE.close();
    }

    private RawSocket dial(Node node) {
        open.add(new RawSocket(node.gateway().port()));
        return open.getLast();
    }

    @Test
    void whatStopsHalfwayIsClosedAndWhatIsMerelyIdleIsNot() {
        RawSocket idle = dial(NODE).send(announce(TOKEN, EVENT.length()) + EVENT);
        idle.reply().expect(201);
        try (Subscriber quiet = NODE.withToken(TOKEN).webSocket("").live()) {
            RawSocket halfAFrame = dial(NODE).send(head("GET", Api.EVENTS, TOKEN, WEB_SOCKET));
            halfAFrame.reply().expect(101);
            halfAFrame.send("\u0081\u00e4mask");
            RawSocket pooled = dial(NODE);
            RawSocket halfAHead = dial(NODE).send("POST " + Api.PUBLISH + " HTTP/1.1\r\nHost");
            RawSocket halfABody = dial(NODE).send(announce(TOKEN, 1000) + "{");
            RawSocket stranger = dial(NODE).send(announce(null, 1000) + "{");
            stranger.reply().expect(401);
            assertThat(halfABody.reply().expect(408).text("detail")).contains("wadi.limits.silence");
            assertThat(List.of(halfAFrame, halfAHead, halfABody, stranger)).allMatch(RawSocket::ends);
            eventually()
                    .until(() ->
                            NODE.metric("wadi_share_used{quota=\"wadi.shares.in-flight\"}") == Quotas.REQUEST_BYTES);

            idle.send(announce(TOKEN, EVENT.length()) + EVENT).reply().expect(201);
            quiet.expect("t");
            pooled.send(announce(TOKEN, EVENT.length()) + EVENT).reply().expect(201);
        }
    }

    @Test
    void aCrowdThatSendsNothingIsClosed() {
        try (Node crowded = new Node("wadi.limits.silence", "1s")) {
            for (int i = 0; i < 800; i++) {
                dial(crowded);
            }
            assertThat(open.get(0).ends()).isTrue();
        }
    }

    @Test
    void tricklingDoesNotKeepHeadersOrABodyAlive() {
        RawSocket headers = dial(NODE).send("GET / HTTP/1.1\r\nEndless: ");
        RawSocket body = dial(NODE).send(announce(TOKEN, 1_000_000));
        eventually()
                .until(() -> Stream.of(headers, body)
                        .filter(socket -> socket.trySend("x"))
                        .toList()
                        .isEmpty());
    }

    @Test
    void aFullPortClosesTheSocketThatHasWaitedLongestAndServesTheNewcomer() {
        try (Node small = new Node("wadi.shares.sockets", "16", "wadi.limits.silence", "1h");
                Subscriber subscriber = small.withToken(TOKEN).webSocket("").live()) {
            for (int i = 0; i < 200; i++) {
                dial(small);
            }
            assertThat(open.get(0).ends()).isTrue();
            eventually().until(() -> small.metric("wadi_sockets_cut_total") >= 100);
            dial(small).send(announce(TOKEN, EVENT.length()) + EVENT).reply().expect(201);
            subscriber.expect("t");
        }
    }

    @Test
    void pipelinedRequestsAreAnsweredInOrder() {
        String publish = announce(TOKEN, EVENT.length()) + EVENT;
        RawSocket modest = dial(NODE).send(publish.repeat(100));
        assertThat(Stream.generate(
                                () -> Long.parseLong(modest.reply().expect(201).text("offset")))
                        .limit(100))
                .isSorted();
        modest.send(publish).reply().expect(201);
    }

    @Test
    void aClientThatAsksAndNeverReadsIsCutOff() {
        RawSocket deaf = dial(NODE);
        eventually()
                .until(() -> !deaf.trySend(head("GET", "/openapi.json", null).repeat(20)));
    }

    @Test
    void aChunkedBodyIsReadWholeAndBoundedLikeAnyOther() {
        String head = head("POST", Api.PUBLISH, TOKEN, "Transfer-Encoding: chunked");
        StringBuilder chunks = new StringBuilder();
        EVENT.chars().forEach(c -> chunks.append("1\r\n").append((char) c).append("\r\n"));
        dial(NODE).send(head + chunks + "0\r\n\r\n").reply().expect(201);
        dial(NODE)
                .send(head + "900000\r\n")
                .send(new byte[(8 << 20) + 1])
                .reply()
                .expect(413);
    }

    @Test
    void webSocketCompressionIsDeclined() {
        String offer = WEB_SOCKET + "\r\nSec-WebSocket-Extensions: permessage-deflate, deflate-frame";
        Api.Reply upgrade =
                dial(NODE).send(head("GET", Api.EVENTS, TOKEN, offer)).reply();
        assertThat(upgrade.expect(101).header("Sec-WebSocket-Extensions")).isNull();
    }
}
