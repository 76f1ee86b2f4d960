package dev.wadi.subscribe;

import dev.wadi.event.Event;
import dev.wadi.log.Entry;
import dev.wadi.log.EventReader;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongSupplier;

/** One node's subscriptions. It owns no thread and no clock: its owner calls {@link #tick} and {@link #check}. */
public final class Hub {
    public static final Duration TICK = Duration.ofSeconds(1);

    /** How many threads the executor for history must be able to run at once. */
    public static final int HISTORY_THREADS = History.READERS + 1;

    private final List<Shard> shards = new CopyOnWriteArrayList<>();
    private final DeliveryStats stats = new DeliveryStats();
    private final Expressions expressions = new Expressions();
    private final Tail tail;
    private final History history;
    private final Feed feed;
    private final long stallTicks;
    private final LongSupplier nanos;

    /** @param nanos times the turns that filters and writes take */
    public Hub(EventReader log, Executor historyThreads, long tailBytes, Duration stallLimit, LongSupplier nanos) {
        this.nanos = nanos;
        this.tail = new Tail(tailBytes);
        this.history = new History(log, historyThreads, stats);
        this.feed = new Feed(log, tail, stats, () -> shards.forEach(Shard::wake));
        this.stallTicks = Math.max(1, stallLimit.dividedBy(TICK));
    }

    /**
     * @param thread must run tasks one at a time and in order, and never within the call that submits them
     * @param nextTurn runs a task on that thread once its other work has had a turn
     */
    public Shard addShard(Executor thread, Executor nextTurn) {
        AudienceIndex audiences = new AudienceIndex(expressions, () -> new Effort(nanos, nextTurn));
        Shard shard = new Shard(thread, nextTurn, new Unflushed(nanos), tail, history, audiences, stats, stallTicks);
        shards.add(shard);
        return shard;
    }

    /** Takes the feed's events in any order and any number of times. Blocks while it fills a hole from the log. */
    public void offer(Entry entry) {
        feed.offer(entry);
    }

    /** Blocks while a shard is busy with a backlog, so that the log holds the backlog and the tail does not overrun. */
    public void awaitRoom() {
        for (Shard shard : shards) {
            while (shard.isFarBehind() && !Thread.currentThread().isInterrupted()) {
                LockSupport.parkNanos(Duration.ofMillis(1).toNanos());
            }
        }
    }

    /** Sends an event that is not in the log to the matching subscriptions, at most once. Never blocks. */
    public void offerTransient(Event event) {
        Rendered rendered = Rendered.passing(event);
        shards.forEach(shard -> shard.offerTransient(rendered));
    }

    /** Drives checkpoints, retries and the tail's ageing. Never blocks. */
    public void tick() {
        tail.tick();
        shards.forEach(Shard::tick);
    }

    /** Compares the feed with the log. Blocks, and throws if the log does not answer. */
    public void check() {
        feed.check();
    }

    /** The offset that the feed has reached. */
    public long position() {
        return tail.head();
    }

    public DeliveryStats stats() {
        return stats;
    }
}
