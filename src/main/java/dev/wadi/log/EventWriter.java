package dev.wadi.log;

import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Appends to the log. Safe for any thread, and never blocks. */
public interface EventWriter {
    Duration DUPLICATE_WINDOW = Duration.ofMinutes(2);

    /**
     * Stores the events in order, each at most once within the duplicate window, and gives a receipt for each.
     *
     * <p>Fails with a {@link dev.wadi.event.Rejection}. If that is {@code UNAVAILABLE}, any of the events may have been
     * stored and a retry is safe. The future may complete on a thread that must not block.
     *
     * <p>An event with a {@link Condition} must be the only one. It is checked and stored in one step, or refused as a
     * {@code CONFLICT}; a retry of one that was stored is a duplicate. A back end that cannot do that refuses it as
     * {@code UNSUPPORTED}, and never stores it unguarded.
     */
    CompletableFuture<List<Receipt>> append(List<Outgoing> events);
}
