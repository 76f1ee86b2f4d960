package dev.wadi.bench;

/**
 * How a round publishes: at a steady rate, where latency counts from the time at which each event was due, or as fast as
 * the server goes, with at most a window of events on their way to subscribers.
 */
record Pace(int rate, int window) {
    /** What any publisher has under way at most. */
    static final int UNANSWERED_EVENTS = 2048;

    static final long UNANSWERED_BYTES = 16 << 20;

    static Pace steady(int eventsPerSecond) {
        return new Pace(eventsPerSecond, 0);
    }

    static Pace flatOut(int window) {
        return new Pace(0, window);
    }

    boolean isSteady() {
        return rate > 0;
    }

    /** A steady round sends this many, however late. The other kind ends early with them. */
    int events(Setup setup, double seconds) {
        return setup.atMost(isSteady() ? (int) (rate * seconds) : Integer.MAX_VALUE, Setup.ROUND_BYTES);
    }

    long due(long began, long event) {
        return began + event * 1_000_000_000 / rate;
    }
}
