package dev.wadi.client;

import static dev.wadi.testing.Programs.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.wadi.event.Rejection.Reason;
import dev.wadi.testing.Node;
import dev.wadi.testing.Valve;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class GatewayPathTest extends ClientContract {
    @Override
    String transport() {
        return "gateway";
    }

    @Test
    void anEventThatKeepsFailingHoldsUpTheRestUntilItIsSetAside() {
        List<Integer> asked = new CopyOnWriteArrayList<>();
        Inbox inbox = new Inbox(event -> assertThat(event.event().id()).isEqualTo("b")) {
            @Override
            public boolean setAside(Received event, Throwable failure) {
                asked.add(event.attempt());
                return event.attempt() == 7;
            }
        };
        subscribe(config, all, inbox);

        publish("a");
        publish("b");

        assertThat(inbox.ids(8)).containsExactly("a", "a", "a", "a", "a", "a", "a", "b");
        assertThat(asked).containsExactly(5, 6, 7);
    }

    @Test
    void aSubscriptionOutlivesItsFirstToken() {
        Instant expiry = Instant.now().plusSeconds(2);
        Inbox inbox = new Inbox();
        subscribe(
                config.withTokens(
                        () -> Node.token(tenant, Instant.now().isBefore(expiry) ? expiry : expiry.plusSeconds(600))),
                all,
                inbox);
        eventually().until(() -> Instant.now().isAfter(expiry.plusSeconds(1)));

        publish("a");

        assertThat(inbox.ids(1)).containsExactly("a");
    }

    @Test
    void aNewTokenIsTakenUpWithoutReconnecting() {
        Instant expiry = Instant.now().plusSeconds(5);
        List<String> tokens = List.of(Node.token(tenant, expiry), Node.token(tenant));
        AtomicInteger asked = new AtomicInteger();
        Inbox inbox = new Inbox();
        // The supplier fails from its third call on, so no second connection can be made.
        subscribe(config.withTokens(() -> tokens.get(asked.getAndIncrement())), all, inbox);
        eventually().until(() -> Instant.now().isAfter(expiry.plusSeconds(1)));

        publish("a");

        assertThat(inbox.ids(1)).containsExactly("a");
    }

    @Test
    void aHandlerThatBlocksHoldsTheGatewayBackAndMissesNothing() {
        Valve valve = new Valve();
        valve.shut();
        Inbox inbox = new Inbox(event -> valve.pass());
        subscribe(config, all, inbox);
        double before = site.node.metric("wadi_fell_behind_total");
        List<Long> offsets = new ArrayList<>();

        while (offsets.size() < 500 && site.node.metric("wadi_fell_behind_total") == before) {
            offsets.addAll(site.node.as(tenant).storeMany(10, 100_000));
        }
        valve.open();

        assertThat(site.node.metric("wadi_fell_behind_total")).isGreaterThan(before);
        assertThat(Stream.generate(inbox::next).limit(offsets.size()).map(Received::offset))
                .isEqualTo(offsets);
    }

    @Test
    void aRefusedSubscriptionSaysWhyAtOnce() {
        refused(Reason.UNAUTHENTICATED, () -> subscribe(config.withTokens(() -> "cid=x"), all, new Inbox()));
        assertThat(refused(
                        Reason.FORBIDDEN,
                        () -> subscribe(config.withTokens(() -> Node.token("other")), all, new Inbox())))
                .hasMessageContaining("all-tenants");
    }

    @Test
    void aPublishWithoutAnAnswerIsRepeatedByteForByteUnlessItIsTransient() throws IOException {
        List<String> bodies = new CopyOnWriteArrayList<>();
        HttpServer proxy = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        proxy.createContext("/", exchange -> {
            String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
            byte[] answer = site.node.as(tenant).publish(body).body().getBytes(UTF_8);
            boolean lost = !bodies.contains(body);
            bodies.add(body);
            exchange.sendResponseHeaders(lost ? 504 : 200, answer.length);
            exchange.getResponseBody().write(answer);
            exchange.close();
        });
        proxy.start();
        try {
            PubSubClient proxied = client(ClientConfig.of(Map.of(
                    "eventing.gateway.url",
                    "http://127.0.0.1:" + proxy.getAddress().getPort())));

            assertThat(proxied.publish(who, new EventBuilder("t", "/s").build()).duplicate())
                    .isTrue();
            refused(
                    Reason.UNAVAILABLE,
                    () -> proxied.publish(who, event("a").asTransient().build()));

            assertThat(bodies).hasSize(3);
        } finally {
            proxy.stop(0);
        }
    }
}
