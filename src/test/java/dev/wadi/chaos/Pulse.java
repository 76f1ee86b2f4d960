package dev.wadi.chaos;

import java.time.Duration;

/** The signs of life of one client, and the longest silence between them. */
final class Pulse {
    /** What the client's silence tells of. */
    enum Of {
        PUBLISHING,
        DELIVERY,
        CONSUMERS,
        TRANSIENT
    }

    private long last = System.nanoTime();
    private long watchedSince = last;
    private long longest;

    synchronized void beat() {
        longest = longestSilence().toNanos();
        last = System.nanoTime();
    }

    synchronized boolean hasBeatenSince(long nanoTime) {
        return last - nanoTime > 0;
    }

    /** Forgets the silences so far. */
    synchronized void watch() {
        watchedSince = System.nanoTime();
        longest = 0;
    }

    /** One that still lasts counts too. */
    synchronized Duration longestSilence() {
        return Duration.ofNanos(Math.max(longest, System.nanoTime() - Math.max(last, watchedSince)));
    }
}
