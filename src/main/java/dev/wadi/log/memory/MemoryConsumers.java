package dev.wadi.log.memory;

import dev.wadi.event.Event;
import dev.wadi.event.Rejection;
import dev.wadi.log.Bounds;
import dev.wadi.log.Consumers;
import dev.wadi.log.DeadLetters;
import dev.wadi.log.Entry;
import dev.wadi.log.LocalConsumer;
import dev.wadi.log.Positions;
import dev.wadi.log.Pull;
import dev.wadi.log.Query;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The consumers of a {@link MemoryLog} and their positions, which end with the process as it does. */
final class MemoryConsumers implements Consumers, Positions {
    private final Map<String, LocalConsumer> consumers = new ConcurrentHashMap<>();
    private final Map<String, Position> positions = new ConcurrentHashMap<>();
    private final DeadLetters deadLetters = new MemoryDeadLetters();
    private final MemoryLog log;

    MemoryConsumers(MemoryLog log) {
        this.log = log;
    }

    @Override
    public Bounds bounds(Spec consumer) {
        return log.bounds();
    }

    @Override
    public void declare(Spec spec, long from) {
        spec.requireWholeLog();
        LocalConsumer.Source source = offset -> {
            Entry entry = log.atOrAfter(offset);
            return entry == null
                    ? null
                    : new LocalConsumer.Source.Item(entry.offset(), spec.headersOnly() ? outline(entry) : entry);
        };
        consumers
                .computeIfAbsent(spec.name(), name -> new LocalConsumer(log, source, from))
                .configure(source, spec.ackWait(), spec.maxPending());
    }

    private static Entry outline(Entry entry) {
        Event event = entry.event();
        return Entry.outline(
                entry.epoch(), entry.offset(), event.tenant(), event.type(), event.resource(), entry.headers());
    }

    @Override
    public @Nullable Progress progress(Spec spec) {
        LocalConsumer consumer = consumers.get(spec.name());
        if (consumer == null) {
            return null;
        }
        synchronized (log) {
            Bounds now = log.bounds();
            return new Progress(
                    now.epoch(), now.first() - 1, consumer.settled(), consumer.lag(now.first(), now.last()));
        }
    }

    @Override
    public Pull pull(Spec spec) {
        return new Pull() {
            @Override
            public @Nullable Delivery next(int room, Duration wait) throws InterruptedException {
                LocalConsumer consumer = consumers.get(spec.name());
                if (consumer == null) {
                    throw new Rejection(Rejection.Reason.UNAVAILABLE, "The consumer " + spec.name() + " was removed.");
                }
                return consumer.next(room, wait);
            }

            @Override
            public void close() {}
        };
    }

    @Override
    public long previous(@Nullable String stream, Entry entry) {
        Event event = entry.event();
        Query.Slice subject = new Query.Slice(event.tenant(), event.type(), event.resource());
        for (long offset = entry.offset() - 1; offset > 0; offset--) {
            Entry earlier = log.atOrAfter(offset);
            if (earlier == null || earlier.offset() != offset) {
                break;
            }
            if (subject.holds(earlier.event())) {
                return offset;
            }
        }
        return 0;
    }

    @Override
    public void delete(@Nullable String stream, String name) {
        consumers.remove(name);
    }

    @Override
    public Positions positions() {
        return this;
    }

    @Override
    public DeadLetters deadLetters() {
        return deadLetters;
    }

    @Override
    public @Nullable Position find(String consumer) {
        return positions.get(consumer);
    }

    @Override
    public Position establish(String consumer, Position first) {
        return positions.computeIfAbsent(consumer, name -> first);
    }

    @Override
    public void save(String consumer, Position position) {
        positions.put(consumer, position);
    }

    @Override
    public void remove(String consumer) {
        positions.remove(consumer);
    }
}
