package dev.wadi.overload;

import static dev.wadi.testing.Programs.unchecked;

import dev.wadi.testing.Api;
import dev.wadi.testing.GatewayProcess;
import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Node;
import dev.wadi.testing.Programs;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** A nats-server and a gateway with a small heap, which exits if that heap runs out. */
final class Site implements AutoCloseable {
    static final String FLOODER = "flooder";
    static final double MB = 1 << 20;

    /** Of 256, of which the old generation has 171. */
    static final int MOST_LIVE_MB = 150;

    private static final int MOST_DIRECT_MB = 200;

    final Path routes = Node.copyOfRoutes();
    final String token = Node.token(FLOODER);

    private final NatsServer nats = new NatsServer();
    private final GatewayProcess gateway;

    Site(Map<String, String> settings) {
        Map<String, String> environment = new HashMap<>(settings);
        environment.put("JAVA_OPTS", "-Xmx256m");
        environment.put("WADI_NATS_URL", nats.url());
        environment.put("WADI_ROUTES_DIR", routes.toString());
        gateway = new GatewayProcess(environment);
    }

    static void pause(Duration time) {
        long end = System.nanoTime() + time.toNanos();
        while (end - System.nanoTime() > 0) {
            LockSupport.parkNanos(end - System.nanoTime());
        }
    }

    /** The seconds from a start until the condition holds; more than the limit if it never did. */
    static double secondsUntil(long start, int limit, BooleanSupplier condition) {
        while (!condition.getAsBoolean() && System.nanoTime() - start < (limit + 1) * 1e9) {
            pause(Duration.ofMillis(200));
        }
        return (System.nanoTime() - start) / 1e9;
    }

    int port() {
        return gateway.port();
    }

    Api as(String tenant) {
        return gateway.withToken(Node.token(tenant));
    }

    /** The sum of the samples whose name and labels start so. */
    double metric(String start) {
        return gateway.internal(null)
                .get("/observe/metrics")
                .expect(200)
                .body()
                .lines()
                .filter(line -> line.startsWith(start))
                .map(line -> Double.parseDouble(line.substring(line.lastIndexOf(' '))))
                .reduce(Double::sum)
                .orElseThrow();
    }

    double openFiles() {
        return metric("process_files_open_files");
    }

    double directMb() {
        return (metric("jvm_buffer_memory_used_bytes{id=\"direct\"") + metric("wadi_network_buffer_bytes")) / MB;
    }

    /** It takes a full collection, which stops the gateway for a moment. */
    double liveMb() {
        return gateway.liveHeapBytes() / MB;
    }

    long storedEvents() {
        return unchecked(() -> nats.api().getStreams().get(0).getStreamState().getMsgCount());
    }

    long consumers() {
        return unchecked(() -> nats.api().getStreams()).stream()
                .mapToLong(stream -> stream.getStreamState().getConsumerCount())
                .sum();
    }

    void checkMemory(Table table) {
        table.atMost("Live heap", liveMb(), MOST_LIVE_MB, "MB");
        table.atMost("Direct memory", directMb(), MOST_DIRECT_MB, "MB");
    }

    void checkLog(Table table) {
        List<String> bad = gateway.log()
                .lines()
                .filter(line -> line.contains("ERROR") || line.contains("OutOf"))
                .toList();
        table.check("Errors in the gateway's log", bad.isEmpty() ? "none" : bad.get(0), "none", bad.isEmpty());
    }

    @Override
    public void close() {
        gateway.close();
        nats.close();
        Programs.delete(routes);
    }
}
