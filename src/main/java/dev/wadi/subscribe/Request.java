package dev.wadi.subscribe;

import dev.wadi.event.Filter;
import dev.wadi.event.Patterns;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * What a subscriber asks for.
 *
 * @param after the offset behind which delivery starts, {@link #BEGINNING} or {@link #END}
 * @param epoch of that offset, if the subscriber knows it
 * @param to the last offset of a replay, {@link #NOW}, or {@link #FOREVER} for no replay
 * @param pageEvents how many events to take from the log at a time
 */
public record Request(
        Filter filter,
        boolean allTenants,
        long after,
        @Nullable String epoch,
        long to,
        String client,
        int pageEvents) {
    public static final long BEGINNING = -1;
    public static final long END = -2;
    public static final long FOREVER = Long.MAX_VALUE;

    /** A replay never waits for the future, so any offset past the end means this. */
    public static final long NOW = Long.MAX_VALUE - 1;

    public static final int PAGE_EVENTS = 4096;

    /** Roughly the bytes of memory that a subscription for this takes. */
    public long weight() {
        long bytes = 1024L + client.length() + (epoch == null ? 0 : epoch.length());
        for (Patterns patterns : List.of(filter.types(), filter.resources(), filter.sources())) {
            if (!patterns.equals(Patterns.ANY)) {
                bytes += patterns.list().stream()
                        .mapToLong(pattern -> 256 + 2L * pattern.length())
                        .sum();
            }
        }
        return bytes
                + (filter.expression() == null
                        ? 0
                        : 24L * filter.expression().toString().length());
    }

    public boolean isReplay() {
        return to != FOREVER;
    }
}
