package dev.wadi.log;

import java.time.Duration;

/**
 * Reads the log. Safe for any thread. Every method blocks, for seconds at most, and throws an {@code UNAVAILABLE}
 * {@link dev.wadi.event.Rejection} when the server does not answer.
 */
public interface EventReader {
    /** The log's extent at a moment during this call. */
    Bounds bounds();

    /** One stretch of history. Reading on where the last page ended is cheap. */
    Page read(Query query);

    /**
     * Every event stored from now on, for this node alone. The feed outlives outages and a replaced stream, but may
     * then repeat or miss events: the log is the truth.
     */
    Pull feed(String name, Duration ackWait, int maxDeliveries);

    /** How many messages in the log were passed over because they are not events. */
    long unreadable();
}
