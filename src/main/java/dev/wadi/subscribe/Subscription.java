package dev.wadi.subscribe;

import dev.wadi.auth.Caller;
import dev.wadi.event.Rejection;
import dev.wadi.log.Bounds;
import dev.wadi.subscribe.Notice.Kind;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Gives a sink every matching event from its start, once and in offset order, or a notice that says why not.
 *
 * <p>While it is behind, it reads the tail or the log as fast as the sink drains. Level with its shard, it is live and
 * shares the shard's batches; the first batch that the sink has no room for puts it behind again. Use it on its shard's
 * thread only.
 */
public final class Subscription {
    private static final int TAIL_STEP_BYTES = 128 << 10;
    private static final int MAX_BACKLOG_FOR_TRANSIENT = 1 << 20;

    /** A leader that has just been elected can be a moment behind. A whole tick lies between the first and the third. */
    private static final int LOOKS_BEFORE_RESET = 3;

    /** Its index among its audience's members. */
    int seat;

    private final Shard shard;
    private final Request request;
    private final Outlet outlet;
    private final Questions questions;
    private Audience audience;
    private @Nullable Cursor cursor;
    private boolean live;
    private boolean caughtUp;

    /** The log's end when the cursor was last fitted to it; negative while it needs fitting. */
    private long knownEnd = -1;

    /** The known end is only the feed's. Reads of the log up to there bring the log's bounds with them. */
    private boolean presuming;

    private int looksPastEnd;
    private boolean resting;
    private boolean awaitingTurn;

    Subscription(Shard shard, Selection selection, Request request, Sink sink) {
        this.shard = shard;
        this.request = request;
        this.outlet = new Outlet(sink, shard.stats);
        this.questions = new Questions(shard, this::afterQuestion);
        this.audience = shard.audiences.join(selection, this);
    }

    /** The sink has drained. */
    public void resume() {
        if (!live) {
            shard.later(this::advance);
        }
    }

    /** Goes on under another token of the same tenant. Throws a {@link Rejection} if that allows none of the request. */
    public void refresh(Caller caller) {
        Selection selection = Selection.of(caller, request);
        shard.later(() -> {
            if (!outlet.isClosed() && !selection.equals(audience.selection)) {
                relocate();
                shard.audiences.leave(audience, this);
                audience = shard.audiences.join(selection, this);
            }
        });
    }

    /** Nothing reaches the sink after this. */
    public void close() {
        if (!outlet.isClosed()) {
            outlet.close();
            live = false;
            questions.forget();
            questions.returnPageBytes();
            shard.later(() -> shard.leave(audience, this));
        }
    }

    /** The shard's next events for this audience. */
    void live(Batch batch) {
        if (batch.firstOffset() == 0) {
            sendTransient(batch);
        } else if (live && cursor != null) {
            if (outlet.backlog() > 0) {
                fallBehind(batch.firstOffset());
            } else if (batch.firstOffset() > cursor.offset()) {
                outlet.send(batch);
            } else {
                long start = cursor.offset();
                outlet.send(
                        batch.events().stream().filter(e -> e.offset() > start).toList());
            }
        }
    }

    /** It has been sent all its events below this offset, and must find the rest itself. */
    void fallBehind(long offset) {
        if (live && cursor != null) {
            live = false;
            cursor.moveTo(offset - 1);
            shard.stats.fellBehind.increment();
        }
    }

    void missTransient() {
        shard.stats.transientDropped.increment();
    }

    private void sendTransient(Batch batch) {
        if (cursor == null || request.isReplay()) {
            return;
        }
        if (outlet.backlog() < MAX_BACKLOG_FOR_TRANSIENT) {
            outlet.send(batch);
        } else {
            shard.stats.transientDropped.add(batch.events().size());
        }
    }

    /** Finds its place in the log anew. Call it before the shard leaves its present mark. */
    void relocate() {
        catchUpCursor();
        live = false;
        knownEnd = -1;
        questions.forget();
        resume();
    }

    void tick() {
        if (outlet.isClosed()) {
            return;
        }
        if (outlet.isStuckFor(shard.stallTicks)) {
            close();
            outlet.stalled();
            return;
        }
        catchUpCursor();
        if (cursor != null && outlet.isCheckpointDue(cursor.offset())) {
            cursor.tell(Kind.CHECKPOINT);
        }
        resting = false;
        resume();
    }

    /** A live cursor is not moved for each event: it stands wherever its audience does, unless it is ahead. */
    private void catchUpCursor() {
        if (live && cursor != null) {
            cursor.moveTo(audience.sentThrough(shard.mark().offset()));
        }
    }

    private void advance() {
        if (live || questions.isOpen() || resting || awaitingTurn || outlet.isClosed() || outlet.isBusy()) {
            return;
        }
        questions.returnPageBytes();
        Cursor at = cursor;
        if (at == null && continuesOldPages()) {
            presuming = true;
            knownEnd = shard.mark().offset();
            cursor = new Cursor(request, new Bounds(shard.mark().epoch(), 1, knownEnd), outlet::send);
            advance();
        } else if (at == null || knownEnd < 0 || (presuming && at.offset() >= knownEnd)) {
            questions.bounds(this::locate);
        } else if (at.isFinished()) {
            at.tell(Kind.END);
            close();
        } else if (outlet.hasEnough()) {
            resting = true;
            at.tell(Kind.CHECKPOINT);
        } else if (audience.mustWait()) {
            awaitingTurn = true;
            audience.await(() -> {
                awaitingTurn = false;
                advance();
            });
        } else if (presuming || !at.epoch().equals(shard.mark().epoch())) {
            readLogOrRest(at);
        } else if (at.offset() >= shard.mark().offset() && !request.isReplay()) {
            goLive(at);
        } else if (!readTail(at)) {
            readLog(at, Math.max(knownEnd, shard.mark().offset()));
        }
    }

    /** Such a page is spared asking for bounds first, which would wait behind the messages being read ahead for it. */
    private boolean continuesOldPages() {
        Tail.Mark level = shard.mark();
        return outlet.isPage()
                && level.epoch().equals(request.epoch())
                && request.after() >= 0
                && request.after() < level.offset()
                && tailAfter(request.after(), request.after() + 1) == null;
    }

    private Tail.@Nullable Stretch tailAfter(long offset, long until) {
        Tail.Mark level = shard.mark();
        return shard.tail.after(new Tail.Mark(level.run(), level.epoch(), offset), until, TAIL_STEP_BYTES);
    }

    private void locate(Bounds bounds) {
        presuming = false;
        if (cursor == null) {
            cursor = new Cursor(request, bounds, outlet::send);
        }
        looksPastEnd = cursor.isPastEnd(bounds) ? looksPastEnd + 1 : 0;
        if (looksPastEnd > 0 && looksPastEnd < LOOKS_BEFORE_RESET) {
            resting = true;
            return;
        }
        looksPastEnd = 0;
        caughtUp &= cursor.fit(bounds);
        cursor.skipExpired(bounds.first());
        knownEnd = bounds.last();
    }

    /** The feed may lag behind the log, and history is not done before all that was stored at the start has come. */
    private void goLive(Cursor at) {
        if (!caughtUp && at.offset() < knownEnd) {
            shard.resumeAfterRound(this);
            return;
        }
        live = true;
        if (!caughtUp) {
            caughtUp = true;
            at.tell(Kind.CAUGHTUP);
        }
    }

    private boolean readTail(Cursor at) {
        Tail.Stretch stretch = tailAfter(at.offset(), Math.min(shard.mark().offset(), at.to()));
        if (stretch == null || stretch.through() <= at.offset()) {
            return false;
        }
        if (sendMatching(at, stretch.events(), 0)) {
            at.moveTo(stretch.through());
        }
        resume();
        return true;
    }

    /** This subscription or its shard has yet to learn of a new stream. */
    private void readLogOrRest(Cursor at) {
        if (at.offset() < knownEnd) {
            readLog(at, knownEnd);
        } else {
            knownEnd = -1;
            resting = true;
        }
    }

    private void readLog(Cursor at, long until) {
        questions.page(audience.selection, request, at, until, chunk -> send(at, chunk));
    }

    private void send(Cursor at, History.Chunk chunk) {
        Bounds bounds = chunk.bounds();
        if (!bounds.epoch().equals(at.epoch()) || bounds.last() < chunk.through()) {
            knownEnd = -1;
            resting = bounds.epoch().equals(at.epoch());
            return;
        }
        if (outlet.backlog() != Sink.NO_ROOM && sendMatching(at, chunk.events(), bounds.first())) {
            at.skipExpired(bounds.first());
            at.moveTo(chunk.through());
        }
    }

    /**
     * Moves the cursor over the events. False if the tenant's turn ended first; the rest is then read again.
     *
     * @param oldest the offsets below it that are not among the events have expired
     */
    private boolean sendMatching(Cursor at, List<Rendered> events, long oldest) {
        List<Rendered> matching = new ArrayList<>();
        for (Rendered event : events) {
            if (event.offset() > at.to()) {
                break;
            }
            if (audience.mustWait()) {
                outlet.send(matching);
                return false;
            }
            long expiredBelow = Math.min(event.offset(), oldest);
            if (at.misses(expiredBelow)) {
                outlet.send(matching);
                matching = new ArrayList<>();
                at.skipExpired(expiredBelow);
            }
            at.moveTo(event.offset());
            if (audience.matches(event)) {
                matching.add(event);
            }
        }
        outlet.send(matching);
        return true;
    }

    /** A question that fails is asked again at the next tick. */
    private void afterQuestion(boolean answered) {
        resting |= !answered;
        advance();
    }
}
