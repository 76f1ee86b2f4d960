package dev.wadi.subscribe;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * A shard's audiences that have events to send, the longest waiting first. They are served a slice at a time, so that the
 * thread also takes requests meanwhile. Events that arrive during the wait share a write with those that began it.
 */
final class Unflushed {
    private static final long SLICE_NANOS = Duration.ofMillis(1).toNanos() / 4;

    /** No audience waits while more than this is offered to the shard, which bounds what all of them hold. */
    private static final int MAX_WAITING_BYTES = 8 << 20;

    private record Waiting(Audience audience, long since) {}

    private final Queue<Waiting> queue = new ArrayDeque<>();
    private final LongSupplier nanos;
    private long offeredBytes;

    Unflushed(LongSupplier nanos) {
        this.nanos = nanos;
    }

    void count(Rendered offered) {
        offeredBytes += offered.weight();
    }

    void add(Audience audience) {
        queue.add(new Waiting(audience, offeredBytes));
    }

    /** True if some still wait. */
    boolean flushSlice() {
        long start = nanos.getAsLong();
        for (Waiting next = queue.poll(); next != null; next = queue.poll()) {
            next.audience().flush();
            if (mayWait(queue.peek()) && nanos.getAsLong() - start >= SLICE_NANOS) {
                return true;
            }
        }
        return false;
    }

    void flushAll() {
        queue.forEach(waiting -> waiting.audience().flush());
        queue.clear();
    }

    private boolean mayWait(@Nullable Waiting waiting) {
        return waiting != null && offeredBytes - waiting.since() < MAX_WAITING_BYTES;
    }
}
