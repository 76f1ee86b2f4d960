package dev.wadi.consume;

import dev.wadi.event.Rejection;
import dev.wadi.log.Bounds;
import dev.wadi.log.Consumers;
import dev.wadi.log.Consumers.Progress;
import dev.wadi.log.Entry;
import dev.wadi.log.Positions;
import dev.wadi.log.Positions.Position;
import java.util.Objects;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Holds a durable consumer to its place. Servers move a consumer past expired events, and forget it with its stream,
 * without a word; comparing it with its saved position shows both.
 */
final class Bookmark {
    private static final Logger LOG = LoggerFactory.getLogger(Bookmark.class);

    private final Consumers consumers;
    private final Positions positions;
    private final Consumers.Spec spec;
    private final Handler handler;
    private final ConsumerStats stats;
    private volatile Position position;

    /** Makes the consumer, or takes it up where it was. */
    Bookmark(
            Consumers consumers,
            Positions positions,
            Consumers.Spec spec,
            Selection selection,
            Handler handler,
            ConsumerStats stats) {
        this.consumers = consumers;
        this.positions = positions;
        this.spec = spec;
        this.handler = handler;
        this.stats = stats;
        String described = selection.describe() + (spec.headersOnly() ? "; headersOnly" : "");
        Position saved = positions.find(spec.name());
        position = saved != null ? saved : create(selection, described);
        if (!position.selection().equals(described)) {
            throw new Rejection(
                    Rejection.Reason.CONFLICT,
                    "The consumer " + spec.name() + " was made for (" + position.selection()
                            + ") and cannot change to ("
                            + described + "): events would be passed over unseen. Use a new name, with"
                            + " 'start: " + (position.settled() + 1) + "' to go on where this one is, or remove it with"
                            + " 'bin/wadi consumers forget " + spec.name() + "'.");
        }
        if (saved != null && consumers.progress(spec) != null) {
            consumers.declare(spec, position.settled() + 1);
        }
        check();
    }

    private Position create(Selection selection, String described) {
        Bounds bounds = consumers.bounds(spec);
        Policy.require(
                selection.start() <= bounds.last() + 1, "start", "lies past the end of the log, " + bounds.last());
        long from = selection.start() == Selection.BEGINNING
                ? bounds.first()
                : selection.start() == Selection.NOW ? bounds.last() + 1 : selection.start();
        long end = selection.end() == Selection.NOW ? bounds.last() : selection.end();
        Policy.require(selection.start() != Selection.NOW || end >= from, "end", "has passed already. Set 'start' too");
        // Declared first, so that options which the back end refuses do not bind the name.
        consumers.declare(spec, from);
        return positions.establish(spec.name(), new Position(spec.stream(), described, bounds.epoch(), from - 1, end));
    }

    boolean isPastEnd(Entry entry) {
        Position known = position;
        return known.end() != Selection.NEVER
                && (entry.offset() > known.end() || !entry.epoch().equals(known.epoch()));
    }

    boolean isFinished() {
        Position known = position;
        return known.settled() >= known.end();
    }

    /** Reports what was lost since the last check, and saves the position. */
    synchronized void check() {
        if (isFinished()) {
            stats.lag = 0;
            return;
        }
        Progress now = consumers.progress(spec);
        if (now == null) {
            now = recreate();
        }
        Position before = position;
        long settled = before.settled();
        long end = before.end();
        if (!now.epoch().equals(before.epoch())) {
            report(
                    Loss.Kind.RESET,
                    now.epoch(),
                    1,
                    "its stream was replaced, and any events after offset " + settled + " of the old one are gone");
            settled = 0;
            // The end was an offset of the old stream.
            end = end == Selection.NEVER ? end : 0;
        }
        if (Math.min(now.expired(), end) > settled) {
            report(
                    Loss.Kind.GAP,
                    now.epoch(),
                    now.expired() + 1,
                    "the offsets " + (settled + 1) + " to " + Math.min(now.expired(), end)
                            + " left the log before it was seen to have settled them");
        }
        position = new Position(
                before.stream(), before.selection(), now.epoch(), Math.max(now.settled(), now.expired()), end);
        stats.lag = (double) Math.max(0, Math.min(now.lag(), end - position.settled()));
        if (!position.equals(before)) {
            positions.save(spec.name(), position);
        }
        if (isFinished()) {
            LOG.info("The consumer {} has reached its end", spec.name());
        }
    }

    private Progress recreate() {
        Bounds bounds = consumers.bounds(spec);
        // Another node may have got further.
        position = Objects.requireNonNullElse(positions.find(spec.name()), position);
        boolean sameLog = bounds.epoch().equals(position.epoch());
        long from = sameLog ? Math.min(position.settled(), bounds.last()) + 1 : 1;
        consumers.declare(spec, from);
        if (sameLog) {
            report(Loss.Kind.RECREATED, bounds.epoch(), from, "it was removed, and is made anew at offset " + from);
        }
        Progress progress = consumers.progress(spec);
        if (progress == null) {
            throw new Rejection(Rejection.Reason.UNAVAILABLE, "The consumer " + spec.name() + " was removed again.");
        }
        return progress;
    }

    private void report(Loss.Kind kind, String epoch, long next, String what) {
        Loss loss = new Loss(kind, epoch, next, "The consumer " + spec.name() + " lost its place: " + what + ".");
        LOG.warn("{}", loss.message());
        Objects.requireNonNull(stats.losses.get(kind)).increment();
        handler.missed(loss);
    }
}
