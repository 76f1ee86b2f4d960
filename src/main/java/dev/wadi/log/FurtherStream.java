package dev.wadi.log;

import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stream beside the log, fed by subjects of its own, by copies from other streams, or both.
 *
 * @param name in lower case
 * @param maxEvents -1 for no limit, as for {@code maxBytes}
 */
public record FurtherStream(
        String name,
        Retention retention,
        List<String> subjects,
        List<Source> sources,
        @Nullable Duration maxAge,
        long maxEvents,
        long maxBytes) {
    /** Stands for the log among sources. */
    public static final String LOG = "log";

    public enum Retention {
        LIMITS,
        INTEREST,
        WORKQUEUE
    }

    /** @param stream {@link #LOG}, a further stream, or the name of any stream on the server */
    public record Source(String stream, @Nullable String subject) {}
}
