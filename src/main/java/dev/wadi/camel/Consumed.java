package dev.wadi.camel;

import dev.wadi.log.Entry;
import java.util.HashMap;
import java.util.Map;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/** The delivery that started an exchange. The copies that a split or a multicast makes all share it. */
final class Consumed {
    final String consumer;
    final Entry entry;
    private final int attempt;
    private @Nullable Map<Object, Integer> derived;

    Consumed(String consumer, Entry entry, int attempt) {
        this.consumer = consumer;
        this.entry = entry;
        this.attempt = attempt;
    }

    /** Null in a route that did not start from {@code eventlog:}. */
    static @Nullable Consumed of(Exchange exchange) {
        return exchange.getProperty(EventLogConsumer.CONSUMED) instanceof Consumed consumed ? consumed : null;
    }

    void addHeaders(Map<String, Object> headers) {
        headers.put(EventHeaders.ATTEMPT, attempt);
        for (String name : Entry.Headers.NAMES) {
            String value = entry.headers().get(name);
            if (value != null) {
                headers.put(name, value);
            }
        }
    }

    /** Counts the events of one kind that this delivery has led to. */
    synchronized int count(Object kind) {
        if (derived == null) {
            derived = new HashMap<>();
        }
        return derived.merge(kind, 1, Integer::sum);
    }
}
