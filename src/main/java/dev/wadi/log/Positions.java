package dev.wadi.log;

import org.jspecify.annotations.Nullable;

/** Where each consumer was last seen. Kept apart from the consumer and its stream, so as to outlive both. */
public interface Positions {
    /**
     * @param stream a further stream, or null for the log
     * @param selection which events the consumer was made for, as text
     * @param settled it had settled every event up to this offset
     * @param end the last offset that it is to handle
     */
    record Position(@Nullable String stream, String selection, String epoch, long settled, long end) {}

    @Nullable
    Position find(String consumer);

    /** Saves a first position, unless there is one, and gives the one that holds. */
    Position establish(String consumer, Position first);

    void save(String consumer, Position position);

    void remove(String consumer);
}
