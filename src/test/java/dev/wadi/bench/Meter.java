package dev.wadi.bench;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/**
 * Reads the clock, and the CPU time of the processes on one side of a row.
 *
 * @param server the gateway or its peer
 * @param store the nats-servers
 */
record Meter(List<Long> server, List<Long> store) {
    static final long SELF = ProcessHandle.current().pid();

    private static final Duration GLANCE = Duration.ofMillis(100);
    private static final double IDLE_CORES = 0.25;
    private static final int MAX_GLANCES = 100;
    private static final double TICK_SECONDS = 0.01;

    /** In seconds. */
    record Reading(double time, double server, double store, double generator) {
        Figures until(Reading end, long count, Histogram latency) {
            boolean timed = latency != null && latency.getTotalCount() > 0;
            return new Figures(
                    count / (end.time - time),
                    (end.time - time) * 1e3,
                    timed ? latency.getValueAtPercentile(50) / 1e6 : Double.NaN,
                    timed ? latency.getValueAtPercentile(99) / 1e6 : Double.NaN,
                    (end.server - server) * 1e6 / count,
                    (end.store - store) * 1e6 / count,
                    (end.generator - generator) * 1e6 / count);
        }
    }

    /** For a side that runs in the benchmark's own process. */
    static Meter inProcess(List<Long> store) {
        return new Meter(List.of(SELF), store);
    }

    Reading read() {
        double generator = server.contains(SELF) ? Double.NaN : cpu(List.of(SELF));
        return new Reading(System.nanoTime() / 1e9, cpu(server), cpu(store), generator);
    }

    Figures time(long count, Runnable work) {
        Reading start = read();
        work.run();
        return start.until(read(), count, null);
    }

    /** Gives up after ten seconds. */
    void awaitIdle() {
        List<Long> all = Stream.concat(server.stream(), store.stream()).toList();
        for (int i = 0; i < MAX_GLANCES; i++) {
            double before = cpu(all);
            LockSupport.parkNanos(GLANCE.toNanos());
            if (cpu(all) - before < IDLE_CORES * GLANCE.toMillis() / 1e3) {
                return;
            }
        }
    }

    /** The CPU seconds that the just-in-time compilers of the server and the generator have used. */
    double compiling() {
        return Stream.concat(server.stream(), Stream.of(SELF))
                .distinct()
                .flatMap(pid -> Stream.ofNullable(new File("/proc/" + pid + "/task").listFiles()))
                .flatMap(Stream::of)
                .mapToDouble(thread -> compiling(thread.toPath()))
                .sum();
    }

    private static double compiling(Path thread) {
        try {
            String stat = Files.readString(thread.resolve("stat"));
            String[] fields = stat.substring(stat.lastIndexOf(')') + 2).split(" ", -1);
            return stat.contains(" Compiler")
                    ? (Long.parseLong(fields[11]) + Long.parseLong(fields[12])) * TICK_SECONDS
                    : 0;
        } catch (IOException ended) {
            return 0;
        }
    }

    private static double cpu(List<Long> pids) {
        if (pids.isEmpty()) {
            return Double.NaN;
        }
        return pids.stream()
                .map(pid -> ProcessHandle.of(pid)
                        .flatMap(process -> process.info().totalCpuDuration())
                        .orElseThrow(() -> new IllegalStateException("the server " + pid + " has ended")))
                .mapToDouble(time -> time.toNanos() / 1e9)
                .sum();
    }
}
