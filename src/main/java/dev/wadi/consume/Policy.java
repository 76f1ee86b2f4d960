package dev.wadi.consume;

import dev.wadi.event.Rejection;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * How a consumer treats its events. All but {@code headersOnly}, which would take their data from processes that
 * still want it, may change under the same name.
 *
 * @param concurrency events handled at once in this process
 * @param ordered one event at a time among all processes, and none while an earlier one waits for a retry
 * @param ackWait how long after a process falls silent its events go to another
 * @param backoff the pause after each failure in turn; beyond the list, the last one doubles
 * @param inactivity the back end may remove the consumer once no process has read it for this long; null for never
 */
public record Policy(
        int concurrency,
        boolean ordered,
        boolean headersOnly,
        Duration ackWait,
        int maxDeliveries,
        List<Duration> backoff,
        @Nullable Duration inactivity) {
    private static final int MAX_CONCURRENCY = 1024;
    private static final Duration MAX_DOUBLED = Duration.ofMinutes(10);
    private static final Duration MAX_WAIT = Duration.ofDays(1);

    public static final Policy DEFAULT =
            new Policy(1, false, false, Duration.ofSeconds(30), 5, List.of(Duration.ofSeconds(1)), null);

    public Policy {
        require(
                concurrency >= 1 && concurrency <= MAX_CONCURRENCY,
                "concurrency",
                "must be from 1 to " + MAX_CONCURRENCY);
        require(
                !ordered || concurrency == 1,
                "concurrency",
                "must be 1 with 'ordered', which takes one event at a time");
        require(
                ackWait.compareTo(Duration.ofMillis(500)) >= 0 && ackWait.compareTo(MAX_WAIT) <= 0,
                "ackWait",
                "must be from 500ms to 24h");
        require(maxDeliveries >= 1, "maxDeliveries", "must be 1 or more");
        require(
                !backoff.isEmpty() && backoff.stream().allMatch(d -> !d.isNegative() && d.compareTo(MAX_WAIT) <= 0),
                "backoff",
                "takes times of up to 24h, such as 1s or 1s,30s,5m");
    }

    public Duration pauseAfter(int attempt) {
        Duration listed = backoff.get(Math.min(attempt, backoff.size()) - 1);
        if (attempt <= backoff.size() || listed.compareTo(MAX_DOUBLED) >= 0) {
            return listed;
        }
        Duration doubled = listed.multipliedBy(1L << Math.min(attempt - backoff.size(), 30));
        return doubled.compareTo(MAX_DOUBLED) < 0 ? doubled : MAX_DOUBLED;
    }

    static void require(boolean condition, String option, String rule) {
        if (!condition) {
            throw Rejection.invalid(option, "'" + option + "' " + rule + ".");
        }
    }
}
