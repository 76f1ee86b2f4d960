package dev.wadi.bench;

import dev.wadi.auth.Caller;
import dev.wadi.bench.Result.By;
import dev.wadi.bench.Result.Side;
import dev.wadi.client.ClientConfig;
import dev.wadi.client.EventBuilder;
import dev.wadi.client.Identity;
import dev.wadi.client.PubSubClient;
import dev.wadi.event.Event;
import dev.wadi.log.Outgoing;
import dev.wadi.testing.NatsServer;
import io.nats.client.Connection;
import io.nats.client.JetStream;
import io.nats.client.impl.Headers;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntFunction;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * The client's direct {@code publishAsync} beside bare jnats, and its memory while the server is stopped. Both sides get
 * their events ready-made and store the same bytes on the same subjects, each with a message id. Bare jnats runs once
 * with that header alone, and once with the client's three.
 */
final class ClientRows {
    private static final int WARM_UP_ROUNDS = 2;
    private static final int ROUNDS = 7;
    private static final String ENVIRONMENT = "other";
    private static final Identity WHO = Identity.of("acme", "ann", "shop");
    private static final Span SPAN = Span.wrap(
            SpanContext.create("a".repeat(32), "b".repeat(16), TraceFlags.getSampled(), TraceState.getDefault()));

    private ClientRows() {}

    static List<Row> rows() {
        return List.of(
                new Row(
                        "client",
                        "features",
                        Row.Varies.BY_SIZE,
                        "The Java client's direct publishes",
                        ClientRows::compare),
                Row.of("client-stall", "features", "The client's heap while its server is stopped", (rig, setup) -> {
                            try (NatsServer nats = new NatsServer()) {
                                return stall(nats, connect(nats.url()));
                            }
                        })
                        .varying(Row.Varies.NEVER));
    }

    private static PubSubClient connect(String url) throws Exception {
        return PubSubClient.connect(ClientConfig.of(
                Map.of("eventing.transport", "nats", "eventing.nats.url", url, "eventing.environment", ENVIRONMENT)));
    }

    private static List<Result> compare(Rig rig, Setup setup) throws Exception {
        List<Event> events = IntStream.range(0, setup.atMost(100_000, 256 << 20))
                .mapToObj(number -> event(number, setup.size()))
                .toList();
        Caller caller = ((Identity.Named) WHO).caller();
        BenchStream stream = rig.newStream(ENVIRONMENT);
        String name = stream.name();
        List<Outgoing> sealed = events.stream()
                .map(event -> new Outgoing(caller.stamp(event), stream.subjects(), null))
                .toList();
        Server server = new Server(0, Meter.inProcess(rig.natsPids()), stream);
        try (PubSubClient client = connect(rig.natsUrls());
                Connection connection = rig.connect()) {
            JetStream bare = connection.jetStream();
            Stream<IntFunction<CompletableFuture<?>>> ways = Stream.of(
                    i -> bare.publishAsync(
                            sealed.get(i).subject(),
                            new Headers()
                                    .put("Nats-Msg-Id", sealed.get(i).identity().toString()),
                            sealed.get(i).json()),
                    i -> bare.publishAsync(
                            sealed.get(i).subject(),
                            BareWriter.headers(sealed.get(i).identity().toString(), name),
                            sealed.get(i).json()),
                    i -> client.publishAsync(WHO, events.get(i)),
                    i -> {
                        try (var ignored = SPAN.makeCurrent()) {
                            return client.publishAsync(WHO, events.get(i));
                        }
                    });
            List<Figures> sides = Rounds.inTurns(
                    WARM_UP_ROUNDS,
                    ROUNDS,
                    ways.<Callable<Figures>>map(way -> () -> round(rig, server, setup, events.size(), way))
                            .toList());
            String what = "The client publishes %,d events of %,d bytes"
                    .formatted(events.size(), sealed.get(0).json().length);
            return List.of(
                    By.EVENTS.compare(what, sides.get(2), "jnats, same headers", sides.get(1), Target.NONE),
                    By.EVENTS.compare(what, sides.get(2), "jnats, id header", sides.get(0), Target.NONE),
                    By.EVENTS.compare(
                            what + " in a trace", sides.get(3), "jnats, same headers", sides.get(1), Target.NONE));
        } finally {
            stream.delete();
        }
    }

    /** Each round sends the same ids, so it needs a new stream. */
    private static Figures round(
            Rig rig, Server server, Setup setup, int count, IntFunction<CompletableFuture<?>> publish) {
        server.stream().delete();
        rig.newStream(ENVIRONMENT);
        Unanswered unanswered = new Unanswered(setup);
        Meter.Reading start = server.meter().read();
        for (int i = 0; i < count; i++) {
            unanswered.add(publish.apply(i));
        }
        unanswered.awaitAll();
        Figures figures = start.until(server.meter().read(), count, null);
        server.requireStored(0, count);
        return figures;
    }

    /** A caller that never waits for an answer, against a server that runs for a tenth of the time. */
    private static Result stall(NatsServer nats, PubSubClient client) throws InterruptedException {
        AtomicLong failed = new AtomicLong();
        AtomicLong stored = new AtomicLong();
        AtomicBoolean running = new AtomicBoolean(true);
        long before = liveHeap();
        Thread caller = new Thread(() -> {
            for (int i = 0; running.get(); i++) {
                var _ = client.publishAsync(WHO, event(i, 200))
                        .whenComplete((done, failure) -> (failure == null ? stored : failed).incrementAndGet());
            }
        });
        caller.start();
        long peak = 0;
        for (int second = 0; second < 10; second++) {
            nats.freeze(true);
            TimeUnit.MILLISECONDS.sleep(900);
            peak = Math.max(peak, liveHeap() - before);
            nats.freeze(false);
            TimeUnit.MILLISECONDS.sleep(100);
        }
        running.set(false);
        caller.join();
        client.close();
        if (failed.get() > 0) {
            throw new IllegalStateException(failed.get() + " publishes failed");
        }
        return new Result(
                "The client publishes %,d events to a server that runs a tenth of the time".formatted(stored.get()),
                "MiB of heap",
                new Side("Wadi", peak / 1048576.0, Figures.NONE),
                Side.NOBODY,
                Target.NONE);
    }

    private static Event event(int number, int dataChars) {
        return new EventBuilder("order.placed", "/shop")
                .resource("order-" + number % 100)
                .data(Map.of("note", "x".repeat(dataChars)))
                .build();
    }

    private static long liveHeap() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
