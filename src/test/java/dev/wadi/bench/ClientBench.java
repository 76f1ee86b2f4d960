package dev.wadi.bench;

import dev.wadi.auth.Caller;
import dev.wadi.client.ClientConfig;
import dev.wadi.client.EventBuilder;
import dev.wadi.client.Identity;
import dev.wadi.client.PubSubClient;
import dev.wadi.event.Event;
import dev.wadi.event.MediaType;
import dev.wadi.log.Outgoing;
import dev.wadi.log.Subjects;
import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Programs;
import io.nats.client.Connection;
import io.nats.client.JetStream;
import io.nats.client.Nats;
import io.nats.client.api.StreamConfiguration;
import io.nats.client.impl.Headers;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.api.trace.TraceFlags;
import io.opentelemetry.api.trace.TraceState;
import java.lang.management.ManagementFactory;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Queue;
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
public final class ClientBench {
    private static final int EVENTS = 100_000;
    private static final int WARM_UP_ROUNDS = 2;
    private static final int ROUNDS = 7;

    /** About as many as the client's window holds. */
    private static final int IN_FLIGHT = 2048;

    private static final String STREAM = "SITE_EVENTS_local";
    private static final Identity WHO = Identity.of("acme", "ann", "shop");

    private ClientBench() {}

    public static void main(String[] args) throws Exception {
        try (NatsServer nats = new NatsServer();
                PubSubClient client = PubSubClient.connect(
                        ClientConfig.of(Map.of("eventing.transport", "nats", "eventing.nats.url", nats.url())))) {
            compare(nats, client);
            stall(nats, client);
        }
    }

    private static void compare(NatsServer nats, PubSubClient client) throws Exception {
        List<Event> events =
                IntStream.range(0, EVENTS).mapToObj(ClientBench::event).toList();
        Caller caller = ((Identity.Named) WHO).caller();
        Subjects subjects = new Subjects("local");
        List<Outgoing> sealed = events.stream()
                .map(event -> new Outgoing(caller.stamp(event), subjects, null))
                .toList();
        StreamConfiguration shape = nats.api().getStreamInfo(STREAM).getConfiguration();
        Connection connection = Nats.connect(nats.url());
        JetStream bare = connection.jetStream();
        Map<String, IntFunction<CompletableFuture<?>>> sides = new LinkedHashMap<>();
        sides.put(
                "jnats, id header",
                i -> bare.publishAsync(
                        sealed.get(i).subject(),
                        id(sealed.get(i)),
                        sealed.get(i).json()));
        sides.put(
                "jnats, same headers",
                i -> bare.publishAsync(
                        sealed.get(i).subject(),
                        id(sealed.get(i)).put("Nats-Expected-Stream", STREAM).put("Content-Type", MediaType.STRUCTURED),
                        sealed.get(i).json()));
        sides.put("client", i -> client.publishAsync(WHO, events.get(i)));
        Span span = Span.wrap(
                SpanContext.create("a".repeat(32), "b".repeat(16), TraceFlags.getSampled(), TraceState.getDefault()));
        sides.put("client, in a trace", i -> {
            try (var ignored = span.makeCurrent()) {
                return client.publishAsync(WHO, events.get(i));
            }
        });
        Map<String, double[]> rates = new LinkedHashMap<>();
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            for (var side : sides.entrySet()) {
                nats.api().deleteStream(STREAM);
                nats.api().addStream(shape);
                double rate = rate(side.getValue());
                if (nats.api().getStreamInfo(STREAM).getStreamState().getMsgCount() != EVENTS) {
                    throw new IllegalStateException(side.getKey() + " did not store every event");
                }
                rates.computeIfAbsent(side.getKey(), name -> new double[ROUNDS])[Math.max(0, round)] = rate;
            }
        }
        connection.close();
        System.out.printf(
                "%,d events of %d bytes, median of %d rounds%n",
                EVENTS, sealed.get(0).json().length, ROUNDS);
        rates.values().forEach(Arrays::sort);
        rates.forEach((name, sorted) -> System.out.printf(
                "%-20s %,8.0f/s (%,.0f to %,.0f)  client/this: %.2fx%n",
                name,
                sorted[ROUNDS / 2],
                sorted[0],
                sorted[ROUNDS - 1],
                rates.get("client")[ROUNDS / 2] / sorted[ROUNDS / 2]));
    }

    private static double rate(IntFunction<CompletableFuture<?>> publish) {
        Queue<CompletableFuture<?>> unanswered = new ArrayDeque<>();
        long start = System.nanoTime();
        for (int i = 0; i < EVENTS; i++) {
            unanswered.add(publish.apply(i));
            if (unanswered.size() == IN_FLIGHT) {
                // One wait for many answers, which is the cheapest way for a caller to bound them.
                CompletableFuture<?>[] older =
                        Stream.generate(unanswered::remove).limit(IN_FLIGHT / 4).toArray(CompletableFuture<?>[]::new);
                older[older.length - 1].join();
                CompletableFuture.allOf(older).join();
            }
        }
        unanswered.forEach(CompletableFuture::join);
        return EVENTS * 1e9 / (System.nanoTime() - start);
    }

    /** A caller that never waits for an answer, against a server that runs for a tenth of the time. */
    private static void stall(NatsServer nats, PubSubClient client) throws InterruptedException {
        AtomicLong failed = new AtomicLong();
        AtomicLong stored = new AtomicLong();
        AtomicBoolean running = new AtomicBoolean(true);
        long before = liveHeap();
        Thread caller = new Thread(() -> {
            for (int i = 0; running.get(); i++) {
                var unused = client.publishAsync(WHO, event(i))
                        .whenComplete((done, failure) -> (failure == null ? stored : failed).incrementAndGet());
            }
        });
        caller.start();
        long peak = 0;
        for (int second = 0; second < 10; second++) {
            Programs.run("kill", "-STOP", "" + nats.pid());
            TimeUnit.MILLISECONDS.sleep(900);
            peak = Math.max(peak, liveHeap() - before);
            Programs.run("kill", "-CONT", "" + nats.pid());
            TimeUnit.MILLISECONDS.sleep(100);
        }
        running.set(false);
        caller.join();
        client.close();
        System.out.printf(
                "Slow server: %,d stored, %d failed, live heap grew by at most %.1f MiB%n",
                stored.get(), failed.get(), peak / 1048576.0);
    }

    private static Event event(int number) {
        return new EventBuilder("order.placed", "/shop")
                .resource("order-" + number % 100)
                .data(Map.of("note", "x".repeat(200)))
                .build();
    }

    private static Headers id(Outgoing event) {
        return new Headers().put("Nats-Msg-Id", event.identity());
    }

    private static long liveHeap() {
        ManagementFactory.getMemoryMXBean().gc();
        return ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed();
    }
}
