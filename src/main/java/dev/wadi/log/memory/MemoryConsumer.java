package dev.wadi.log.memory;

import dev.wadi.log.Entry;
import dev.wadi.log.Pull;
import java.time.Duration;
import java.util.Comparator;
import java.util.NavigableMap;
import java.util.NavigableSet;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A consumer that any number of readers share. It fetches nothing ahead, so it can be each reader's pull itself. */
final class MemoryConsumer implements Pull {
    /** Numbered entries. Called under the monitor, on which it announces new ones. */
    interface Source {
        record Item(long number, Entry entry) {}

        @Nullable
        Item atOrAfter(long number);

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

    MemoryConsumer(Object monitor, Source source, long from) {
        this.monitor = monitor;
        this.source = source;
        this.next = from;
    }

    MemoryConsumer configure(Source newSource, Duration newAckWait, int newMaxPending) {
        synchronized (monitor) {
            source = newSource;
            ackWait = newAckWait;
            maxPending = newMaxPending;
            return this;
        }
    }

    long settled() {
        synchronized (monitor) {
            return (pending.isEmpty() ? next : pending.firstKey()) - 1;
        }
    }

    long lag(long first, long last) {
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
                    return deliver(item, 1);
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
