package dev.wadi.bench;

import dev.wadi.bench.Result.By;
import dev.wadi.testing.Api;
import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Node;
import dev.wadi.testing.Programs;
import io.nats.client.MessageConsumer;
import io.nats.client.api.AckPolicy;
import io.nats.client.api.ConsumerConfiguration;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.apache.camel.Processor;
import org.apache.camel.builder.RouteBuilder;

/**
 * How fast a consumer route drains a backlog, beside a bare jnats consumer that acks each message, and how a slow step
 * scales with {@code concurrency}. Each run is timed from before its consumer is made until its last event is handled.
 */
final class ConsumerRows implements AutoCloseable {
    private static final int WARM_UP_ROUNDS = 2;
    private static final int ROUNDS = 5;
    private static final int STEP_MILLIS = 20;
    private static final int STEPS_PER_THREAD = 100;
    private static final List<Integer> THREADS = List.of(4, 16, 64);

    private final Path folder = Node.copyOfRoutes();
    private final NatsServer nats;
    private final Meter meter;
    private final Node node;
    private final int backlog;

    private ConsumerRows(Rig rig, int backlog, int dataChars) throws Exception {
        this.backlog = backlog;
        nats = rig.nats().get(0);
        meter = Meter.inProcess(rig.natsPids());
        // Subscribers play no part, and their feed would still be reading the backlog.
        Files.delete(folder.resolve("deliver.yaml"));
        node = new Node(nats, "wadi.routes.dir", folder.toString());
        Api api = node.newTenant();
        int batch = Math.min(1000, (4 << 20) / dataChars);
        for (int stored = 0; stored < backlog; stored += batch) {
            api.storeMany(Math.min(batch, backlog - stored), dataChars);
        }
    }

    static List<Row> rows() {
        return List.of(
                Row.of("consumer", "features", "A consumer route drains a backlog", ConsumerRows::backlog)
                        .varying(Row.Varies.BY_SIZE),
                new Row(
                        "concurrency",
                        "features",
                        Row.Varies.NEVER,
                        "A slow step on 4, 16 and 64 threads",
                        (rig, setup) -> concurrency(rig)));
    }

    private static Result backlog(Rig rig, Setup setup) throws Exception {
        try (ConsumerRows bench = new ConsumerRows(rig, setup.atMost(200_000, 512 << 20), setup.size())) {
            List<Figures> sides = Rounds.inTurns(
                    WARM_UP_ROUNDS, ROUNDS, List.of(bench::bare, () -> bench.route(bench.backlog, 1, exchange -> {})));
            return By.EVENTS.compare(
                    "A route with an empty step drains %,d events".formatted(bench.backlog),
                    sides.get(1),
                    BareRelay.NAME,
                    sides.get(0),
                    Target.atLeast(0.7));
        }
    }

    private static List<Result> concurrency(Rig rig) throws Exception {
        try (ConsumerRows bench = new ConsumerRows(rig, 2 * THREADS.getLast() * STEPS_PER_THREAD, 200)) {
            Processor step = exchange -> Thread.sleep(STEP_MILLIS);
            Figures single = bench.route(STEPS_PER_THREAD, 1, step);
            List<Result> results = new ArrayList<>();
            for (int threads : THREADS) {
                results.add(By.EVENTS.compare(
                        "A step of %d ms with a concurrency of %d".formatted(STEP_MILLIS, threads),
                        bench.route(threads * STEPS_PER_THREAD, threads, step),
                        "Wadi with 1",
                        single,
                        Target.NONE));
            }
            return results;
        }
    }

    private Figures bare() throws Exception {
        String name = Node.unique("bare");
        CountDownLatch left = new CountDownLatch(backlog);
        Meter.Reading start = meter.read();
        try (MessageConsumer consumer = nats.client()
                .getStreamContext(node.stream())
                .createOrUpdateConsumer(ConsumerConfiguration.builder()
                        .durable(name)
                        .ackPolicy(AckPolicy.Explicit)
                        .maxAckPending(20_000)
                        .build())
                .consume(message -> {
                    message.ack();
                    left.countDown();
                })) {
            return await(backlog, left, start);
        } finally {
            nats.api().deleteConsumer(node.stream(), name);
        }
    }

    private Figures route(int events, int concurrency, Processor step) throws Exception {
        CamelContext camel = node.gateway().camel();
        String name = Node.unique("route");
        CountDownLatch left = new CountDownLatch(events);
        Meter.Reading start = meter.read();
        RouteBuilder.addRoutes(
                camel,
                routes -> routes.from("eventlog:" + name + "?start=beginning&concurrency=" + concurrency)
                        .routeId(name)
                        .process(exchange -> {
                            step.process(exchange);
                            left.countDown();
                        }));
        Figures figures = await(events, left, start);
        camel.getRouteController().stopRoute(name);
        camel.removeRoute(name);
        nats.api().deleteConsumer(node.stream(), name);
        return figures;
    }

    private Figures await(int events, CountDownLatch left, Meter.Reading start) throws InterruptedException {
        if (!left.await(60, TimeUnit.SECONDS)) {
            throw new IllegalStateException(left.getCount() + " events did not arrive");
        }
        return start.until(meter.read(), events, null);
    }

    @Override
    public void close() throws Exception {
        node.close();
        nats.api().deleteStream(node.stream());
        Programs.delete(folder);
    }
}
