package dev.wadi.log.kafka;

import dev.wadi.log.Bounds;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReference;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetAndTimestamp;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.errors.InterruptException;

/** A topic's one partition: its epoch and its extent. Safe for any thread; methods block and fail as a reader's do. */
final class Topic implements AutoCloseable {
    /** Too short for a topic to be deleted, created, and found again by a client. */
    static final Duration MOMENT = Duration.ofMillis(100);

    private record Known(String epoch, long askedAt) {}

    private record Measured(Bounds bounds, long began) {}

    private final AtomicReference<Measured> measured =
            new AtomicReference<>(new Measured(new Bounds("", 1, 0), System.nanoTime()));
    private final ReentrantLock turn = new ReentrantLock();
    private final Clients clients;
    private final TopicPartition partition;
    private final Supplier<String> epochs;

    /** It never fetches, so that no question waits behind a long poll. */
    private final KafkaConsumer<byte[], byte[]> meter;

    private volatile Known known;
    private boolean closed;

    Topic(Clients clients, String name, Supplier<String> epochs) {
        this.clients = clients;
        this.partition = new TopicPartition(name, 0);
        this.epochs = epochs;
        this.known = new Known(epochs.get(), System.nanoTime());
        this.meter = clients.consumer(MOMENT);
        meter.assign(List.of(partition));
    }

    static void requireOnePartition(String topic, int partitions) {
        if (partitions != 1) {
            throw Clients.refusal("The topic " + topic + " has " + partitions + " partitions. Offsets promise one total"
                    + " order, which only a single partition has. Create it with one, or set wadi.kafka.topic.");
        }
    }

    String name() {
        return partition.topic();
    }

    TopicPartition partition() {
        return partition;
    }

    Clients clients() {
        return clients;
    }

    /** Asks again if what is known is older than this. */
    String epoch(Duration age) {
        long now = System.nanoTime();
        Known last = known;
        if (now - last.askedAt() < age.toNanos()) {
            return last.epoch();
        }
        Known fresh = new Known(epochs.get(), now);
        synchronized (this) {
            known = now - known.askedAt() > 0 ? fresh : known;
        }
        return fresh.epoch();
    }

    /** Never blocks. */
    String knownEpoch() {
        return known.epoch();
    }

    /** @param age of the epoch, at most */
    Bounds bounds(Duration age) {
        while (true) {
            long began = System.nanoTime();
            String before = epoch(age);
            long expired = measure(() -> of(meter.beginningOffsets(List.of(partition), Clients.PATIENCE)));
            long last = last();
            if (epoch(MOMENT).equals(before)) {
                Bounds bounds = new Bounds(before, expired + 1, last);
                measured.accumulateAndGet(
                        new Measured(bounds, began), (old, now) -> now.began() - old.began() > 0 ? now : old);
                return bounds;
            }
        }
    }

    /**
     * Bounds for a page that was asked for up to an offset. Those of a moment ago will do, because a cursor that finds records
     * expired or the topic cut short has asked for new ones.
     */
    Bounds boundsReaching(long offset) {
        Measured last = Objects.requireNonNull(measured.get());
        boolean usable = System.nanoTime() - last.began() < MOMENT.toNanos()
                && last.bounds().last() >= offset
                && last.bounds().epoch().equals(knownEpoch());
        return usable ? last.bounds() : bounds(MOMENT);
    }

    long last() {
        return measure(() -> of(meter.endOffsets(List.of(partition), Clients.PATIENCE)));
    }

    /** The last offset before those that were stored at this time or later. */
    long lastBefore(Instant time) {
        long last = last();
        return measure(() -> {
            OffsetAndTimestamp next = meter.offsetsForTimes(Map.of(partition, time.toEpochMilli()), Clients.PATIENCE)
                    .get(partition);
            return next == null ? last : next.offset();
        });
    }

    long partitions() {
        return measure(() -> meter.partitionsFor(name(), Clients.PATIENCE).size());
    }

    private long of(Map<TopicPartition, Long> offsets) {
        return Objects.requireNonNull(offsets.get(partition));
    }

    private long measure(LongSupplier question) {
        try {
            if (!turn.tryLock(Clients.PATIENCE.toMillis(), TimeUnit.MILLISECONDS)) {
                throw Clients.unavailable("it does not answer");
            }
        } catch (InterruptedException e) {
            throw Clients.unavailable(new InterruptException(e));
        }
        try {
            if (closed) {
                throw Clients.unavailable("the node is stopping");
            }
            return Clients.ask(question::getAsLong);
        } finally {
            turn.unlock();
        }
    }

    @Override
    public void close() {
        meter.wakeup();
        turn.lock();
        try {
            closed = true;
            meter.close(CloseOptions.timeout(Duration.ZERO));
        } finally {
            turn.unlock();
        }
    }
}
