package dev.wadi.subscribe;

import dev.wadi.log.Bounds;
import dev.wadi.subscribe.Notice.Kind;
import java.util.Map;
import java.util.function.Consumer;

/** A subscription's place in the log. It moves past an offset only by delivering it, or by saying why it cannot. */
final class Cursor {
    private final Consumer<Notice> notices;
    private String epoch;
    private long offset;
    private long to;

    /** Asked for "the beginning" and has read nothing yet, so what expires meanwhile was never asked for. */
    private boolean atBeginning;

    /** Tells the subscriber where it starts. */
    Cursor(Request request, Bounds bounds, Consumer<Notice> notices) {
        this.notices = notices;
        this.to = request.to();
        this.atBeginning = request.after() == Request.BEGINNING;
        if (request.after() < 0) {
            this.epoch = bounds.epoch();
            this.offset = atBeginning ? bounds.first() - 1 : bounds.last();
        } else {
            this.epoch = request.epoch() == null ? bounds.epoch() : request.epoch();
            this.offset = request.after();
        }
        tell(Kind.SUBSCRIBED);
    }

    String epoch() {
        return epoch;
    }

    /** Everything up to here is done. */
    long offset() {
        return offset;
    }

    /** The last offset wanted. */
    long to() {
        return to;
    }

    boolean isFinished() {
        return offset >= to;
    }

    void moveTo(long done) {
        offset = Math.max(offset, Math.min(done, to));
        atBeginning = false;
    }

    boolean isPastEnd(Bounds bounds) {
        return bounds.epoch().equals(epoch) && offset > bounds.last();
    }

    /** Fits the cursor to the log as it now is. False if that took a reset. */
    boolean fit(Bounds bounds) {
        boolean replaced = !bounds.epoch().equals(epoch);
        boolean fits = !replaced && offset <= bounds.last();
        if (to != Request.FOREVER) {
            to = replaced ? bounds.last() : Math.min(to, bounds.last());
        }
        if (!fits) {
            Map<String, String> details = Map.of("previousepoch", epoch, "previousoffset", Long.toString(offset));
            epoch = bounds.epoch();
            offset = replaced ? 0 : bounds.last();
            notices.accept(new Notice(Kind.RESET, epoch, offset, details));
        }
        return fits;
    }

    /** Whether offsets behind the cursor and below this one have expired. */
    boolean misses(long below) {
        return offset < Math.min(below - 1, to);
    }

    /** Moves up to just before an offset because all below it has expired. */
    void skipExpired(long below) {
        if (misses(below)) {
            long from = offset + 1;
            offset = Math.min(below - 1, to);
            if (!atBeginning) {
                Map<String, String> missed = Map.of("from", Long.toString(from), "to", Long.toString(offset));
                notices.accept(new Notice(Kind.GAP, epoch, offset, missed));
            }
        }
    }

    void tell(Kind kind) {
        notices.accept(new Notice(kind, epoch, offset, Map.of()));
    }
}
