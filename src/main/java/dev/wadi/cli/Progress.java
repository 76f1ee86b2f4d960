package dev.wadi.cli;

import java.util.Locale;
import java.util.concurrent.TimeUnit;

/** A count that rewrites its line on standard error if that is a terminal, and is silent if not. */
final class Progress implements AutoCloseable {
    private static final long EVERY_NANOS = TimeUnit.MILLISECONDS.toNanos(100);

    /** Java cannot tell this of standard error, so the launcher does. */
    private final boolean terminal = Boolean.getBoolean("wadi.terminal");

    private final long start = System.nanoTime();
    private final String verb;
    private final long total;
    private long shown = start - EVERY_NANOS;
    private long count;

    /** @param total 0 if it is not known */
    Progress(String verb, long total) {
        this.verb = verb;
        this.total = total;
    }

    void add(int events) {
        count += events;
        long now = System.nanoTime();
        if (terminal && now - shown >= EVERY_NANOS) {
            shown = now;
            String share = total == 0 ? "" : String.format(Locale.ROOT, " of %,d (%d%%)", total, count * 100 / total);
            System.err.printf(
                    Locale.ROOT, "%s %,d%s, %,.0f a second\u001b[K\r", verb, count, share, count * 1e9 / (now - start));
        }
    }

    long count() {
        return count;
    }

    @Override
    public void close() {
        if (terminal) {
            System.err.print("\u001b[K");
        }
    }
}
