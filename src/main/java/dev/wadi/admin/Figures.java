package dev.wadi.admin;

import io.micrometer.core.instrument.Measurement;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.distribution.HistogramSnapshot;
import io.micrometer.core.instrument.search.RequiredSearch;
import java.lang.management.ManagementFactory;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.stream.StreamSupport;

/** A reading of the meters that a node keeps anyway. Counts run from its start, so two readings give rates. */
record Figures(
        String node,
        String environment,
        long uptimeMillis,
        long stored,
        long transients,
        long delivered,
        long refused,
        long connections,
        long subscriptions,
        long feedLag,
        Latency append) {

    record Latency(long count, double totalMillis, List<Bucket> buckets) {}

    /** How many took this long at most. */
    record Bucket(double millis, long count) {}

    static Figures read(String node, String environment, MeterRegistry meters) {
        HistogramSnapshot append = meters.get("wadi.append").timer().takeSnapshot();
        return new Figures(
                node,
                environment,
                ManagementFactory.getRuntimeMXBean().getUptime(),
                sum(meters.get("wadi.published").tag("outcome", "stored")),
                sum(meters.get("wadi.bus.sent")),
                sum(meters.get("wadi.delivered")),
                sum(meters.get("wadi.refused")),
                sum(meters.get("wadi.connections")),
                sum(meters.get("wadi.subscriptions")),
                sum(meters.get("wadi.feed.lag")),
                new Latency(
                        append.count(),
                        append.total(TimeUnit.MILLISECONDS),
                        Arrays.stream(append.histogramCounts())
                                .map(bucket -> new Bucket(bucket.bucket(TimeUnit.MILLISECONDS), (long) bucket.count()))
                                .toList()));
    }

    private static long sum(RequiredSearch search) {
        return (long) search.meters().stream()
                .flatMap(meter -> StreamSupport.stream(meter.measure().spliterator(), false))
                .mapToDouble(Measurement::getValue)
                .sum();
    }
}
