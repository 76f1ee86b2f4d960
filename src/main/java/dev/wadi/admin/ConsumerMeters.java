package dev.wadi.admin;

import dev.wadi.consume.ConsumerStats;
import io.micrometer.core.instrument.Gauge;
import java.util.Locale;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;

/** The meters of each consumer. They count on when its route is reloaded. */
public final class ConsumerMeters {
    private static final String TAG = "consumer";

    private final Map<String, ConsumerStats> byName = new ConcurrentHashMap<>();
    private final Metrics metrics;

    public ConsumerMeters(Metrics metrics) {
        this.metrics = metrics;
    }

    public ConsumerStats of(String consumer) {
        return byName.computeIfAbsent(consumer, this::register);
    }

    Map<String, ConsumerStats> all() {
        return new TreeMap<>(byName);
    }

    private ConsumerStats register(String name) {
        ConsumerStats stats = new ConsumerStats();
        Gauge.builder("wadi.consumer.lag", stats::lag)
                .description("Events that no node has settled yet")
                .tag(TAG, name)
                .register(metrics.registry());
        metrics.count("wadi.consumer.handled", "Deliveries that succeeded", stats.handled, TAG, name);
        metrics.count("wadi.consumer.failures", "Deliveries that failed", stats.failures, TAG, name);
        metrics.count("wadi.consumer.redeliveries", "Deliveries after an event's first", stats.redeliveries, TAG, name);
        metrics.count("wadi.consumer.dead.letters", "Events given up on", stats.deadLetters, TAG, name);
        stats.losses.forEach((kind, count) -> metrics.count(
                "wadi.consumer.losses",
                "Times that the consumer lost its place",
                count,
                TAG,
                name,
                "kind",
                kind.name().toLowerCase(Locale.ROOT)));
        return stats;
    }
}
