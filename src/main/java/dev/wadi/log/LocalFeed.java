package dev.wadi.log;

import java.time.Duration;
import java.util.Comparator;
import java.util.Queue;
import java.util.concurrent.PriorityBlockingQueue;
import org.jspecify.annotations.Nullable;

/** A node's feed where the server keeps no place for it: new events, and those handed back. For one reading thread. */
public final class LocalFeed implements Pull {
    public interface Source {
        /** The event after the one before, or null if none came in time. */
        @Nullable
        Entry next(long nanos) throws InterruptedException;

        default void close() {}
    }

    private final Queue<Attempt> retries = new PriorityBlockingQueue<>(16, Comparator.comparingLong(a -> a.due));
    private final Source source;
    private final int maxDeliveries;

    public LocalFeed(Source source, int maxDeliveries) {
        this.source = source;
        this.maxDeliveries = maxDeliveries;
    }

    @Override
    public @Nullable Delivery next(int room, Duration wait) throws InterruptedException {
        if (room == 0) {
            return null;
        }
        Attempt retry = retries.peek();
        long untilRetry = retry == null ? Long.MAX_VALUE : retry.due - System.nanoTime();
        Entry entry = untilRetry <= 0 ? null : source.next(Math.min(wait.toNanos(), untilRetry));
        if (entry == null) {
            return untilRetry <= wait.toNanos() ? retries.poll() : null;
        }
        return new Attempt(entry, 1, 0);
    }

    @Override
    public void close() {
        source.close();
    }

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
