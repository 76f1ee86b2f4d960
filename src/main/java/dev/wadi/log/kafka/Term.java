package dev.wadi.log.kafka;

import dev.wadi.event.Json;
import dev.wadi.log.Bounds;
import dev.wadi.log.Consumers;
import dev.wadi.log.Entry;
import dev.wadi.log.EntryDecoder;
import dev.wadi.log.LocalConsumer;
import dev.wadi.log.Pull;
import java.time.Duration;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.TreeMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * A consumer while this node holds it. Kafka knows one offset for a reader, and nothing of single events; their acks and
 * retries are kept here, and saved as checkpoints. A first delivery is saved before it begins, so that it counts even
 * if it takes the process down. One thread calls {@link #step}.
 */
final class Term implements LocalConsumer.Source, AutoCloseable {
    private static final Duration SHORTEST_LEASE = Duration.ofSeconds(2);
    private static final Duration LONGEST_LEASE = Duration.ofSeconds(10);
    private static final Duration CHECKPOINT = Duration.ofMillis(200);
    private static final Duration POLL = Duration.ofMillis(50);

    /** With this many events waiting for their first delivery, or this much unsettled, no more are read. */
    private static final int MAX_READY = 1000;

    private static final long MAX_BYTES = 64 << 20;

    private final NavigableMap<Long, Item> ready = new TreeMap<>();
    private final Map<Long, Integer> sizes = new HashMap<>();
    private final NavigableMap<Long, Integer> unsettled;
    private final Ledger ledger;
    private final String key;
    private final Duration lease;
    private final Scan scan;
    private final Function<EntryDecoder.Stored, @Nullable Entry> decoder;
    private final LocalConsumer consumer;
    private long through;
    private long bytes;
    private long deliverable;
    private boolean changed;
    private volatile long savedAt = System.nanoTime();

    Term(
            Ledger ledger,
            String key,
            Standing.Checkpoint start,
            Consumers.Spec spec,
            Bounds log,
            Topic topic,
            KafkaReader reader) {
        this.ledger = ledger;
        this.key = key;
        this.lease = lease(spec);
        this.decoder = reader.decoder(spec.slice(), spec.headersOnly());
        this.through = Math.min(start.through(), log.last());
        this.unsettled = new TreeMap<>(start.unsettled().headMap(through, true));
        this.scan = new Scan(
                topic, log.epoch(), unsettled.isEmpty() ? through : unsettled.firstKey() - 1, Cursor.LONG_POLL);
        this.consumer = new LocalConsumer(this, this, 1).configure(this, spec.ackWait(), spec.maxPending());
    }

    static Duration lease(Consumers.Spec spec) {
        return Collections.min(List.of(LONGEST_LEASE, Collections.max(List.of(SHORTEST_LEASE, spec.ackWait()))));
    }

    String key() {
        return key;
    }

    Pull pull() {
        return consumer;
    }

    /** False once another node may have taken over. */
    boolean isLeased() {
        return System.nanoTime() - savedAt < lease.toNanos();
    }

    boolean isLost() {
        return scan.isLost();
    }

    void step() throws InterruptedException {
        if (awaitRoom()) {
            read();
        }
        long quiet = System.nanoTime() - savedAt;
        if (isDue(quiet)) {
            long started = System.nanoTime();
            save(lease);
            savedAt = started;
            open();
        }
    }

    private synchronized boolean awaitRoom() throws InterruptedException {
        if (ready.size() >= MAX_READY || bytes >= MAX_BYTES) {
            TimeUnit.NANOSECONDS.timedWait(this, POLL.toNanos());
        }
        return ready.size() < MAX_READY && bytes < MAX_BYTES;
    }

    private synchronized boolean isDue(long quiet) {
        return (!ready.isEmpty() && ready.lastKey() > deliverable)
                || quiet > (changed ? CHECKPOINT : lease.dividedBy(4)).toNanos();
    }

    private void read() {
        long before = scan.through();
        scan.fetch(POLL);
        for (EntryDecoder.Stored next = scan.peek(); next != null; next = scan.peek()) {
            scan.take();
            admit(next.offset(), decoder.apply(next), next.json().length);
        }
        synchronized (this) {
            // What an earlier holder left unsettled and the log no longer has.
            unsettled.subMap(before, false, scan.through(), true).keySet().retainAll(sizes.keySet());
            through = Math.max(through, scan.through());
            changed |= scan.through() > before;
        }
    }

    private synchronized void admit(long offset, @Nullable Entry entry, int size) {
        if (entry != null && (offset > through || unsettled.containsKey(offset))) {
            ready.put(offset, new Item(offset, entry, unsettled.computeIfAbsent(offset, fresh -> 0)));
            sizes.put(offset, size);
            bytes += size;
        }
    }

    private synchronized void open() {
        deliverable = scan.through();
        notifyAll();
    }

    private void save(Duration held) {
        Standing.Checkpoint checkpoint;
        synchronized (this) {
            NavigableMap<Long, Integer> begun = new TreeMap<>(unsettled);
            if (!held.isZero()) {
                ready.forEach((offset, item) -> begun.put(offset, item.earlier() + 1));
            }
            checkpoint = Standing.Checkpoint.of(held.toMillis(), through, begun);
            changed = false;
        }
        ledger.put(key, Json.bytes(checkpoint));
    }

    /** Lets another node begin at once. */
    void release() {
        save(Duration.ZERO);
    }

    @Override
    public @Nullable Item atOrAfter(long number) {
        Map.Entry<Long, Item> next = ready.ceilingEntry(number);
        return next == null || next.getKey() > deliverable ? null : next.getValue();
    }

    @Override
    public void delivered(long number, int attempt) {
        unsettled.put(number, attempt);
        changed = true;
        if (ready.remove(number) != null && ready.size() == MAX_READY - 1) {
            notifyAll();
        }
    }

    @Override
    public void settled(long number) {
        unsettled.remove(number);
        bytes -= Objects.requireNonNullElse(sizes.remove(number), 0);
        changed = true;
    }

    @Override
    public void close() {
        scan.close();
    }
}
