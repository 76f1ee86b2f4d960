package dev.wadi.bench;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wadi.bench.Subscription.Protocol;
import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Node;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** A benchmark's figures count only if its generator would notice a server that cheats. */
class LoadTest {
    private static final Setup SETUP = new Setup(200, 2);
    private static final Meter METER = Meter.inProcess(List.of());
    private static final Pace FORTY_EVENTS = Pace.steady(40_000);
    private static final double SECONDS = 0.001;

    @ParameterizedTest
    @EnumSource
    void countsEveryDeliveryOfAGateway(Protocol protocol) throws Exception {
        try (Node node = new Node();
                Load load = new Load(server(node, node.environment()), Requests.toWadi(SETUP, 2))) {
            load.subscribe(6, 2, group -> Subscription.toResource(protocol, SETUP.tenant(group), "r000" + group));
            Figures figures = load.round(FORTY_EVENTS, SECONDS);
            assertThat(Math.round(figures.rate() * figures.time() / 1000)).isEqualTo(120);
        }
    }

    @Test
    void anAcceptedEventThatIsNotStoredVoidsTheRound() throws Exception {
        String elsewhere = Node.unique("e");
        BenchStream.create(NatsServer.shared().api(), elsewhere, 1);
        try (Node node = new Node();
                Load load = new Load(server(node, elsewhere), Requests.toWadi(SETUP, 2))) {
            assertThatThrownBy(() -> load.round(FORTY_EVENTS, SECONDS))
                    .hasMessage("40 events were accepted and 0 stored");
        }
    }

    @Test
    void aMissingEventVoidsTheRound() {
        assertThatThrownBy(() -> relay(201, event -> event == 7 ? List.of() : List.of(event)))
                .hasMessage("1 deliveries and 0 answers are missing");
    }

    @Test
    void aRepeatDoesNotMakeUpForAMissingEvent() {
        assertThatThrownBy(() -> relay(201, event -> List.of(event == 7 ? 6 : event)))
                .hasMessageContaining("other events than were sent");
    }

    @Test
    void aRefusalVoidsTheRound() {
        assertThatThrownBy(() -> relay(429, List::of)).hasMessageContaining("refused: HTTP/1.1 429");
    }

    @Test
    void marksAreFoundWhereverReadsCutThem() throws Exception {
        Template event = new Template("@@" + SETUP.structured());
        ByteBuffer stream = ByteBuffer.allocate(3 * event.length()).order(ByteOrder.LITTLE_ENDIAN);
        List<Integer> numbers = List.of(0, 0x0fedcba9, Integer.MAX_VALUE - 1);
        numbers.forEach(number -> event.write(stream, number, 0));
        ByteBuffer buffer = MarkScanner.newBuffer();
        for (int piece = 1; piece <= stream.capacity(); piece++) {
            MarkScanner scanner = new MarkScanner(SETUP.size());
            List<Integer> found = new ArrayList<>();
            for (int at = 0; at < stream.capacity(); at += piece) {
                ByteBuffer read = stream.slice(at, Math.min(piece, stream.capacity() - at));
                scanner.read(into -> into.put(read).position(), buffer, found::add);
            }
            assertThat(found).as("in reads of %d bytes", piece).isEqualTo(numbers);
        }
    }

    private static Server server(Node node, String environment) {
        return new Server(
                node.gateway().port(),
                METER,
                new BenchStream(NatsServer.shared().api(), environment));
    }

    /** Runs a round against a server that, at its nth publish, sends its subscriber the publishes of these numbers. */
    private static void relay(int status, IntFunction<List<Integer>> delivers) throws Exception {
        Vertx vertx = Vertx.vertx();
        List<HttpServerResponse> subscribers = new ArrayList<>();
        List<Buffer> published = new ArrayList<>();
        int port = vertx.createHttpServer()
                .requestHandler(request -> request.bodyHandler(body -> {
                    if (body.length() == 0) {
                        subscribers.add(request.response().setChunked(true));
                        request.response().write("\n");
                        return;
                    }
                    published.add(body);
                    delivers.apply(published.size() - 1)
                            .forEach(event -> subscribers.get(0).write(published.get(event)));
                    request.response().setStatusCode(status).end();
                }))
                .listen(0, "127.0.0.1")
                .toCompletionStage()
                .toCompletableFuture()
                .get()
                .actualPort();
        try (Load load = new Load(new Server(port, METER, null), Requests.toPeer(SETUP, 1, "/"), 3000)) {
            load.subscribe(1, 1, group -> Subscription.toPeer(Protocol.SSE, "/"));
            load.round(FORTY_EVENTS, SECONDS);
        } finally {
            vertx.close().toCompletionStage().toCompletableFuture().join();
        }
    }
}
