package dev.wadi.log.memory;

import dev.wadi.log.Entry;
import dev.wadi.log.Pull;
import java.time.Duration;
import java.util.Comparator;
import java.util.Queue;
import java.util.concurrent.PriorityBlockingQueue;
import org.jspecify.annotations.Nullable;

/** A position in a {@link MemoryLog}, and the events that were handed back. For one reading thread. */
final class MemoryPull implements Pull {
    private final Queue<Attempt> retries = new PriorityBlockingQueue<>(16, Comparator.comparingLong(a -> a.due));
    private final MemoryLog log;
    private final int maxDeliveries;
    private long next;

    MemoryPull(MemoryLog log, long from, int maxDeliveries) {
        this.log = log;
        this.next = from;
        this.maxDeliveries = maxDeliveries;
    }

    @Override
    public @Nullable Delivery next(int room, Duration wait) throws InterruptedException {
        if (room == 0) {
            return null;
        }
        Attempt retry = retries.peek();
        long untilRetry = retry == null ? Long.MAX_VALUE : retry.due - System.nanoTime();
        Entry entry = untilRetry <= 0 ? null : log.await(next, Math.min(wait.toNanos(), untilRetry));
        if (entry == null) {
            return untilRetry <= wait.toNanos() ? retries.poll() : null;
        }
        next = entry.offset() + 1;
        return new Attempt(entry, 1, 0);
    }

    @Override
    public void close() {}

    private final class Attempt implements Delivery {
        private final Entry entry;
        private final int number;
        private final long due;

        Attempt(Entry entry, int number, long due) {
            this.entry = entry;
            this.number = number;
            this.due = due;
        }

        @Override
        public Entry entry() {
            return entry;
        }

        @Override
        public int attempt() {
            return number;
        }

        @Override
        public void ack() {}

        @Override
        public void keepAlive() {}

        @Override
        public void nak(Duration delay) {
            if (number < maxDeliveries) {
                retries.add(new Attempt(entry, number + 1, System.nanoTime() + delay.toNanos()));
            }
        }
    }
}
