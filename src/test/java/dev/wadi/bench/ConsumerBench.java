package dev.wadi.bench;

import dev.wadi.testing.Api;
import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Node;
import io.nats.client.MessageConsumer;
import io.nats.client.api.AckPolicy;
import io.nats.client.api.ConsumerConfiguration;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.camel.CamelContext;
import org.apache.camel.Processor;
import org.apache.camel.builder.RouteBuilder;

/**
 * How fast a consumer route drains a backlog, beside a bare jnats consumer that acks each message, and how a slow step
 * scales with {@code concurrency}. Each run is timed from before its consumer is made until its last event is handled.
 */
public final class ConsumerBench {
    private static final int BACKLOG = 200_000;
    private static final int DATA_CHARS = 200;
    private static final int WARM_UP_ROUNDS = 2;
    private static final int ROUNDS = 5;
    private static final int STEP_MILLIS = 20;
    private static final int STEPS_PER_THREAD = 100;

    private final NatsServer nats;
    private final Node node;

    private ConsumerBench(NatsServer nats, Node node) {
        this.nats = nats;
        this.node = node;
    }

    public static void main(String[] args) throws Exception {
        Path routes = Node.copyOfRoutes();
        // Subscribers play no part, and their feed would still be reading the backlog.
        Files.delete(routes.resolve("deliver.yaml"));
        try (NatsServer nats = new NatsServer();
                Node node = new Node(nats, "wadi.routes.dir", routes.toString())) {
            Api api = node.newTenant();
            for (int stored = 0; stored < BACKLOG; stored += 1000) {
                api.storeMany(1000, DATA_CHARS);
            }
            ConsumerBench bench = new ConsumerBench(nats, node);
            bench.backlog();
            bench.concurrency();
        }
    }

    private void backlog() throws Exception {
        double[] ratios = new double[ROUNDS];
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            double bare = bare();
            double route = route(BACKLOG, 1, exchange -> {});
            if (round >= 0) {
                ratios[round] = route / bare;
                System.out.printf("backlog: route %,.0f/s, bare jnats %,.0f/s, %.2fx%n", route, bare, route / bare);
            }
        }
        Arrays.sort(ratios);
        System.out.printf("backlog: median %.2fx (target: 0.70x)%n", ratios[ROUNDS / 2]);
    }

    private void concurrency() throws Exception {
        double single = 0;
        for (int threads : new int[] {1, 4, 16, 64}) {
            double rate = route(threads * STEPS_PER_THREAD, threads, exchange -> Thread.sleep(STEP_MILLIS));
            single = threads == 1 ? rate : single;
            System.out.printf(
                    "%d ms step, concurrency %d: %,.0f/s, %.1fx%n", STEP_MILLIS, threads, rate, rate / single);
        }
    }

    private double bare() throws Exception {
        String name = Node.unique("bare");
        CountDownLatch left = new CountDownLatch(BACKLOG);
        long start = System.nanoTime();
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
            return rate(BACKLOG, left, start);
        } finally {
            nats.api().deleteConsumer(node.stream(), name);
        }
    }

    private double route(int events, int concurrency, Processor step) throws Exception {
        CamelContext camel = node.gateway().camel();
        String name = Node.unique("route");
        CountDownLatch left = new CountDownLatch(events);
        long start = System.nanoTime();
        RouteBuilder.addRoutes(
                camel, routes -> routes.from("eventlog:" + name + "?start=beginning&concurrency=" + concurrency)
                        .routeId(name)
                        .process(exchange -> {
                            step.process(exchange);
                            left.countDown();
                        }));
        double rate = rate(events, left, start);
        camel.getRouteController().stopRoute(name);
        camel.removeRoute(name);
        nats.api().deleteConsumer(node.stream(), name);
        return rate;
    }

    private static double rate(int events, CountDownLatch left, long start) throws InterruptedException {
        if (!left.await(60, TimeUnit.SECONDS)) {
            throw new IllegalStateException(left.getCount() + " events did not arrive");
        }
        return events * 1e9 / (System.nanoTime() - start);
    }
}
