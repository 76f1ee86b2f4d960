package dev.wadi.subscribe;

import java.util.List;

/** A subscription's sink, with a memory of what it was last told and how long it has been silent or stuck. */
final class Outlet {
    private static final int CHECKPOINT_TICKS = 5;
    private static final int HEARTBEAT_TICKS = 15;

    private final Sink sink;
    private final DeliveryStats stats;
    private boolean closed;
    private long told;
    private int silentTicks;
    private int stuckTicks;
    private long lastBacklog;

    Outlet(Sink sink, DeliveryStats stats) {
        this.sink = sink;
        this.stats = stats;
    }

    long backlog() {
        return sink.backlog();
    }

    boolean isPage() {
        return sink.isPage();
    }

    boolean hasEnough() {
        return sink.hasEnough();
    }

    /** Whether it has yet to drain. One that has enough never will, and needs no room. */
    boolean isBusy() {
        return !sink.hasEnough() && sink.backlog() > 0;
    }

    void send(Batch batch) {
        if (!closed) {
            if (batch.lastOffset() > 0) {
                told = batch.lastOffset();
                silentTicks = 0;
                stuckTicks = 0;
            }
            stats.delivered.add(batch.events().size());
            sink.events(batch);
        }
    }

    void send(List<Rendered> events) {
        if (!events.isEmpty()) {
            Batch batch = new Batch(events);
            send(batch);
            batch.release();
        }
    }

    void send(Notice notice) {
        if (!closed) {
            told = notice.offset();
            silentTicks = 0;
            switch (notice.kind()) {
                case GAP -> stats.gaps.increment();
                case RESET -> stats.resets.increment();
                default -> {}
            }
            sink.notice(notice);
        }
    }

    /** Call once a tick. */
    boolean isCheckpointDue(long offset) {
        return ++silentTicks >= (offset > told ? CHECKPOINT_TICKS : HEARTBEAT_TICKS) && sink.backlog() == 0;
    }

    /** Call once a tick. */
    boolean isStuckFor(long ticks) {
        long backlog = sink.backlog();
        stuckTicks = backlog > 0 && backlog != Sink.NO_ROOM && backlog == lastBacklog ? stuckTicks + 1 : 0;
        lastBacklog = backlog;
        return stuckTicks >= ticks;
    }

    void stalled() {
        sink.stalled();
    }

    boolean isClosed() {
        return closed;
    }

    void close() {
        closed = true;
    }
}
