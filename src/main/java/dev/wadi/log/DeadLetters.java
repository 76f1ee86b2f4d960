package dev.wadi.log;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Events that a consumer gave up on, each known by that consumer's name and its {@link Entry#id}. They do not expire with
 * the log. Safe for any thread; methods block and fail as those of {@link Consumers} do.
 */
public interface DeadLetters {
    /** @param failedAt in RFC 3339 */
    record Letter(
            String consumer,
            String id,
            String epoch,
            long offset,
            String tenant,
            String type,
            int attempts,
            String error,
            String failedAt) {}

    /** @param next where the list goes on, or null at its end */
    record Listing(List<Letter> letters, @Nullable String next) {}

    /** Notes that an event's last delivery begins. False if that was noted before, and never finished. */
    boolean beginLast(String consumer, String id);

    void finishLast(String consumer, String id);

    /** Replaces a letter of the same consumer and id. A full store refuses, and never drops an older letter. */
    void put(Letter letter, Entry entry);

    /** Oldest first. A null consumer stands for all. */
    Listing list(@Nullable String consumer, @Nullable String after, int limit);

    @Nullable
    Letter find(String consumer, String id);

    /** Null once the letter is gone. */
    @Nullable
    Entry entry(Letter letter);

    /** Moves the letter to its consumer's {@link #redriven} queue. False if there is no such letter. */
    boolean redrive(String consumer, String id);

    /** False if there is no such letter. */
    boolean drop(String consumer, String id);

    /** A new reader of one consumer's redriven events, whose attempts count from 1 again. */
    Pull redriven(String consumer, Duration ackWait);
}
