package dev.wadi.log;

import java.util.List;
import java.util.concurrent.CompletableFuture;

/** Appends to the log. Safe for any thread, and never blocks. */
public interface EventWriter {
    /**
     * Stores the events in order, each at most once within the duplicate window, and gives a receipt for each.
     *
     * <p>Fails with a {@link dev.wadi.event.Rejection}. If that is {@code UNAVAILABLE}, any of the events may have been
     * stored and a retry is safe. The future may complete on a thread that must not block.
     */
    CompletableFuture<List<Receipt>> append(List<Outgoing> events);
}
