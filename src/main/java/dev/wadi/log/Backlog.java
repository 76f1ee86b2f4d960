package dev.wadi.log;

import dev.wadi.event.Rejection;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** Bounds what one writer has sent and the log has not yet confirmed. Safe for any thread. */
public final class Backlog {
    /** The pauses before a writer's three retries. Together they outlast a leader election, which takes up to 9 s. */
    public static final List<Duration> BACKOFF =
            List.of(Duration.ofMillis(250), Duration.ofSeconds(3), Duration.ofSeconds(7));

    /**
     * Past this many unconfirmed bytes, a publish is refused with {@code OVERLOADED}. It knows no tenants, so it lies
     * well above what a gateway lets into its routes.
     */
    public static final long MAX_BYTES = Math.max(32 << 20, Runtime.getRuntime().maxMemory() / 4);

    private static final int BOOKKEEPING_BYTES = 1024;

    private final AtomicLong bytes = new AtomicLong();

    /** Gives the events' weight, to be released when they are confirmed or given up. */
    public long admit(List<Outgoing> events) {
        long weight = 0;
        for (Outgoing event : events) {
            weight += event.json().length + BOOKKEEPING_BYTES;
        }
        if (bytes.getAndAdd(weight) > MAX_BYTES) {
            release(weight);
            throw new Rejection(
                    Rejection.Reason.OVERLOADED, "Too many events are waiting for the log. Slow down and retry.");
        }
        return weight;
    }

    public void release(long weight) {
        bytes.addAndGet(-weight);
    }

    /** The answer to a publish whose outcome is unknown. */
    public static Rejection unconfirmed(@Nullable String why) {
        return new Rejection(
                Rejection.Reason.UNAVAILABLE,
                "The log did not confirm the publish (" + why + "). Retry with the same id or operationid.");
    }
}
