package dev.wadi.log;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** One reader of a consumer whose events are each acknowledged. For one thread at a time. */
public interface Pull extends AutoCloseable {
    /**
     * The next event, or null if none came in time. After an {@code UNAVAILABLE} rejection, call again.
     *
     * @param room how many events may be fetched at once, whose ack waits then all run. With 0, nothing is fetched, and
     *     only an event that was fetched earlier can come
     */
    @Nullable
    Delivery next(int room, Duration wait) throws InterruptedException;

    /** Hands back the events that were fetched and not taken. */
    @Override
    void close();

    /** One attempt to hand over an event. Safe for any thread. An answer that is lost leads to another delivery. */
    interface Delivery {
        Entry entry();

        /** 1 for the first. Counted over all readers, those that died included. */
        int attempt();

        /** Settles the event. */
        void ack();

        /** Asks for the event again after the delay. */
        void nak(Duration delay);

        /** Starts the ack wait anew. Does nothing after an ack or a nak. */
        void keepAlive();
    }
}
