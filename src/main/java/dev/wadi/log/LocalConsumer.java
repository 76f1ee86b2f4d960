package dev.wadi.log;

import java.time.Duration;
import java.util.Comparator;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A consumer whose acks and retries are kept in this process, and that any number of its readers share. It fetches
 * nothing ahead, so it can be each reader's pull itself.
 */
public final class LocalConsumer implements Pull {
    /** Numbered entries. Called under the monitor, on which it announces new ones. */
    public interface Source {
        /** @param earlier its deliveries by other processes */
        record Item(long number, Entry entry, int earlier) {
            public Item(long number, Entry entry) {
                this(number, entry, 0);
            }
        }

        @Nullable
        Item atOrAfter(long number);

        default void delivered(long number, int attempt) {}

        default void settled(long number) {}
    }

    private final NavigableMap<Long, Attempt> pending = new TreeMap<>();
    private final NavigableSet<Attempt> byDue =
            new TreeSet<>(Comparator.<Attempt>comparingLong(a -> a.due).thenComparingLong(a -> a.item.number()));
    private final Object monitor;
    private Source source;
    private Duration ackWait = Duration.ZERO;
    private int maxPending;
    private long next;

    public LocalConsumer(Object monitor, Source source, long from) {
        this.monitor = monitor;
        this.source = source;
        this.next = from;
    }

    public LocalConsumer configure(Source newSource, Duration newAckWait, int newMaxPending) {
        synchronized (monitor) {
            source = newSource;
            ackWait = newAckWait;
            maxPending = newMaxPending;
            return this;
        }
    }

    public long settled() {
        synchronized (monitor) {
            return (pending.isEmpty() ? next : pending.firstKey()) - 1;
        }
    }

    public long lag(long first, long last) {
        synchronized (monitor) {
            return pending.size() + last + 1 - Math.max(first, next);
        }
    }

    @Override
    public @Nullable Delivery next(int room, Duration wait) throws InterruptedException {
        long deadline = System.nanoTime() + wait.toNanos();
        synchronized (monitor) {
            while (room > 0) {
                long now = System.nanoTime();
                long untilRetry = byDue.isEmpty() ? Long.MAX_VALUE : byDue.first().due - now;
                if (untilRetry <= 0) {
                    Attempt overdue = byDue.first();
                    byDue.remove(overdue);
                    return deliver(overdue.item, overdue.number + 1);
                }
                Source.Item item = pending.size() < maxPending ? source.atOrAfter(next) : null;
                if (item != null) {
                    next = item.number() + 1;
                    return deliver(item, item.earlier() + 1);
                }
                if (deadline - now <= 0) {
                    break;
                }
                TimeUnit.NANOSECONDS.timedWait(monitor, Math.min(deadline - now, untilRetry));
            }
            return null;
        }
    }

    private Attempt deliver(Source.Item item, int number) {
        Attempt attempt = new Attempt(item, number);
        pending.put(item.number(), attempt);
        attempt.keepAlive();
        source.delivered(item.number(), number);
        return attempt;
    }

    @Override
    public void close() {}

    private final class Attempt implements Delivery {
        private final Source.Item item;
        private final int number;
        private long due;
        private boolean refused;

        Attempt(Source.Item item, int number) {
            this.item = item;
            this.number = number;
        }

        @Override
        public Entry entry() {
            return item.entry();
        }

        @Override
        public int attempt() {
            return number;
        }

        @Override
        public void ack() {
            synchronized (monitor) {
                Attempt latest = pending.remove(item.number());
                if (latest != null) {
                    byDue.remove(latest);
                    source.settled(item.number());
                    if (pending.size() == maxPending - 1) {
                        monitor.notifyAll();
                    }
                }
            }
        }

        @Override
        public void nak(Duration delay) {
            synchronized (monitor) {
                postpone(delay);
                refused = true;
                monitor.notifyAll();
            }
        }

        @Override
        public void keepAlive() {
            synchronized (monitor) {
                postpone(ackWait);
            }
        }

        private void postpone(Duration delay) {
            if (!refused && pending.get(item.number()) == this) {
                byDue.remove(this);
                due = System.nanoTime() + delay.toNanos();
                byDue.add(this);
            }
        }
    }
}
