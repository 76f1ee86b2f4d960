package dev.wadi.log;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A consumer of the log whose events are each acknowledged. */
public interface Pull extends AutoCloseable {
    /** The next event, or null if none came in time. After an {@code UNAVAILABLE} rejection, call again. */
    @Nullable
    Delivery next(Duration wait) throws InterruptedException;

    @Override
    void close();

    /** One attempt to hand over an event. */
    interface Delivery {
        Entry entry();

        /** 1 for the first. */
        int attempt();

        /** Settles the event. */
        void ack();

        /** Asks for the event again after the delay, if it has deliveries left. */
        void nak(Duration delay);
    }
}
