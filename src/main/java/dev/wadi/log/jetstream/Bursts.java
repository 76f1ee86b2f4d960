package dev.wadi.log.jetstream;

import java.time.Duration;
import java.util.concurrent.locks.LockSupport;

/**
 * Paces a busy consumer's requests, so that messages gather on the server: a burst costs server and client far less
 * than its messages one by one. Below 2,000 messages a second, and behind a backlog, nothing waits.
 */
final class Bursts {
    private static final long PERIOD_NANOS = Duration.ofMillis(8).toNanos();
    private static final int BUSY_MESSAGES = 16;

    private long periodBegan = System.nanoTime();
    private int inPeriod;
    private int inRequest;

    void count() {
        inPeriod++;
        inRequest++;
    }

    /** Call it before each request for so many messages. */
    void pace(int room) {
        long left = periodBegan + PERIOD_NANOS - System.nanoTime();
        boolean busy = inPeriod >= BUSY_MESSAGES;
        if (busy && inRequest < room) {
            LockSupport.parkNanos(left);
        }
        if (busy || left <= 0) {
            periodBegan = System.nanoTime();
            inPeriod = 0;
        }
        inRequest = 0;
    }
}
