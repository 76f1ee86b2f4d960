package dev.wadi.subscribe;

import dev.wadi.log.Bounds;
import dev.wadi.log.Entry;
import dev.wadi.log.EventReader;
import dev.wadi.log.Page;
import dev.wadi.log.Query;

/**
 * Makes the tail equal to the log, whatever the deliver route hands over: repeats are dropped and holes are filled from
 * the log. Its methods block while they read it, which holds the route back.
 */
final class Feed {
    /** How many checks may find the log ahead and the route silent before the log is read without the route. */
    static final int PATIENCE = 3;

    private static final int FILL_BYTES = 1 << 20;

    private final EventReader log;
    private final Tail tail;
    private final Runnable grew;
    private final DeliveryStats stats;
    private long lastSeenHead;
    private int silentChecks;
    private int rewoundChecks;
    private long checksUnwatched = Tail.MAX_AGE_TICKS + 1;

    Feed(EventReader log, Tail tail, DeliveryStats stats, Runnable grew) {
        this.log = log;
        this.tail = tail;
        this.stats = stats;
        this.grew = grew;
        Bounds bounds = log.bounds();
        tail.restart(bounds.epoch(), bounds.last());
    }

    synchronized void offer(Entry entry) {
        Tail.Mark end = tail.end();
        if (!entry.epoch().equals(end.epoch())) {
            follow(log.bounds());
        } else if (entry.offset() > end.offset() + 1) {
            fill(entry.offset() - 1);
        } else if (entry.offset() == end.offset() + 1) {
            append(entry);
            return;
        }
        end = tail.end();
        if (entry.epoch().equals(end.epoch()) && entry.offset() == end.offset() + 1) {
            append(entry);
        }
    }

    /** Catches what no later event would reveal: a lost last event, and a stream that was replaced or rolled back. */
    void check() {
        Tail.Mark before = tail.end();
        Bounds bounds = log.bounds();
        synchronized (this) {
            checksUnwatched = stats.subscriptions.sum() == 0 ? checksUnwatched + 1 : 0;
            Tail.Mark end = tail.end();
            if (end.run() != before.run() || follow(bounds)) {
                return;
            }
            // A leader that has just been elected can be a moment behind, so one look is not enough.
            rewoundChecks = bounds.last() < before.offset() ? rewoundChecks + 1 : 0;
            silentChecks = bounds.last() > end.offset() && end.offset() == lastSeenHead ? silentChecks + 1 : 0;
            stats.lag = Math.max(0, bounds.last() - end.offset());
            if (rewoundChecks > 1) {
                restart(bounds);
            } else if (silentChecks >= PATIENCE) {
                fill(bounds.last());
            }
            lastSeenHead = tail.end().offset();
        }
    }

    private boolean follow(Bounds bounds) {
        boolean replaced = !bounds.epoch().equals(tail.end().epoch());
        if (replaced) {
            restart(bounds);
        }
        return replaced;
    }

    private void fill(long until) {
        for (Tail.Mark end = tail.end(); end.offset() < until; end = tail.end()) {
            Page page = log.read(new Query(
                    Query.Slice.ALL,
                    end.epoch(),
                    end.offset() + 1,
                    until,
                    Request.PAGE_EVENTS,
                    FILL_BYTES,
                    "replay-feed"));
            Bounds bounds = page.bounds();
            if (!bounds.epoch().equals(end.epoch()) || bounds.first() > end.offset() + 1 || bounds.last() < until) {
                restart(bounds);
                return;
            }
            stats.filled.add(page.entries().size());
            page.entries().forEach(this::append);
            tail.skipTo(page.through());
            grew.run();
        }
    }

    /** Each subscription then finds its own way through the log, and learns there what it missed. */
    private void restart(Bounds bounds) {
        tail.restart(bounds.epoch(), bounds.last());
        grew.run();
    }

    private void append(Entry entry) {
        // A node that has had no subscriber for as long as a tail lasts has no use for a tail.
        if (checksUnwatched > Tail.MAX_AGE_TICKS && stats.subscriptions.sum() == 0) {
            tail.pass(entry.offset());
        } else {
            tail.append(Rendered.stored(entry));
        }
        grew.run();
    }
}
