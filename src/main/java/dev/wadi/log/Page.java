package dev.wadi.log;

import java.util.List;

/**
 * The answer to a {@link Query}: in offset order, every event of the slice up to {@code through} that the log still had.
 *
 * @param bounds late enough that whatever expired unseen before {@code through} lies below its {@code first}. If its
 *     epoch is not the query's, the rest of the page means nothing
 */
public record Page(List<Entry> entries, long through, Bounds bounds) {}
