package dev.wadi.log.kafka;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.function.LongSupplier;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.common.errors.InterruptException;
import org.jspecify.annotations.Nullable;

/** Keeps a view in this node's memory equal to a topic. Every node sees the same records in the same order. */
final class Follower implements AutoCloseable {
    /** Called by one thread. */
    interface View {
        /** Forgets all. The records after this offset come next. */
        void restart(String epoch, long after);

        void accept(List<ConsumerRecord<byte[], byte[]>> records);
    }

    private final Topic topic;
    private final LongSupplier start;
    private final View view;
    private final Loop loop;
    private @Nullable Cursor cursor;
    private @Nullable String epoch;
    private long through;

    /** @param start gives the offset after which the view begins */
    Follower(Topic topic, LongSupplier start, View view) {
        this.topic = topic;
        this.start = start;
        this.view = view;
        this.loop = new Loop(topic.name(), this::step, this::drop);
        loop.start();
    }

    private void step() {
        if (cursor == null) {
            cursor = new Cursor(topic, topic.epoch(Duration.ZERO), start.getAsLong(), Cursor.LONG_POLL);
            view.restart(cursor.epoch(), cursor.through());
        } else {
            view.accept(cursor.poll(Topic.MOMENT));
        }
        synchronized (this) {
            epoch = cursor.isLost() ? null : cursor.epoch();
            through = cursor.through();
            notifyAll();
        }
        if (cursor.isLost()) {
            drop();
        }
    }

    private void drop() {
        if (cursor != null) {
            cursor.close();
            cursor = null;
        }
    }

    /** Returns once the view holds the topic's latest known epoch up to this offset. Waits as long as it gets nearer. */
    synchronized void await(long offset) {
        long deadline = 0;
        long reached = -1;
        while (!topic.knownEpoch().equals(epoch) || through < offset) {
            if (through != reached) {
                reached = through;
                deadline = System.nanoTime() + Clients.PATIENCE.toNanos();
            } else if (deadline - System.nanoTime() <= 0) {
                throw Clients.unavailable("the topic " + topic.name() + " cannot be read");
            }
            try {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            } catch (InterruptedException e) {
                throw Clients.unavailable(new InterruptException(e));
            }
        }
    }

    @Override
    public void close() {
        loop.close();
    }
}
