package dev.wadi.subscribe;

import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/**
 * The newest events of the log, without holes, bounded in bytes and age. The feed writes it and every shard reads it at
 * its own pace. When the feed cannot continue it without a hole, it starts a new run.
 */
final class Tail {
    /** A place in one run of the tail. */
    record Mark(long run, String epoch, long offset) {}

    /** Every event of the log behind the offset asked for, up to {@code through}. */
    record Stretch(List<Rendered> events, long through) {}

    private record Slot(Rendered event, long bytesBefore, long tick) {}

    static final int MAX_AGE_TICKS = 20;

    private final long maxBytes;
    private final List<@Nullable Slot> slots = new ArrayList<>();
    private int oldest;
    private long run;
    private String epoch = "";
    private long floor;
    private volatile long head;
    private long totalBytes;
    private long tick;

    Tail(long maxBytes) {
        this.maxBytes = maxBytes;
    }

    synchronized Mark end() {
        return new Mark(run, epoch, head);
    }

    /** Takes no lock. */
    long head() {
        return head;
    }

    synchronized void restart(String newEpoch, long newHead) {
        slots.clear();
        oldest = 0;
        run++;
        epoch = newEpoch;
        floor = newHead;
        head = newHead;
    }

    /** The log has no event between the head and this one. */
    synchronized void append(Rendered event) {
        slots.add(new Slot(event, totalBytes, tick));
        totalBytes += event.weight();
        head = event.offset();
        while (oldest < slots.size() - 1 && totalBytes - slot(oldest).bytesBefore() > maxBytes) {
            dropOldest();
        }
    }

    /** Moves past an event without keeping it, or anything before it. */
    synchronized void pass(long offset) {
        slots.clear();
        oldest = 0;
        floor = offset;
        head = offset;
    }

    /** The log has no further event up to this offset. */
    synchronized void skipTo(long offset) {
        head = Math.max(head, offset);
    }

    synchronized void tick() {
        tick++;
        while (oldest < slots.size() && tick - slot(oldest).tick() > MAX_AGE_TICKS) {
            dropOldest();
        }
    }

    /** Null if the tail no longer reaches back to the mark. The stretch passes {@code bytes} by at most one event. */
    synchronized @Nullable Stretch after(Mark mark, long until, long bytes) {
        if (mark.run() != run || mark.offset() < floor) {
            return null;
        }
        List<Rendered> events = new ArrayList<>();
        long size = 0;
        for (int i = indexAfter(mark.offset()); i < slots.size(); i++) {
            Rendered event = slot(i).event();
            if (event.offset() > until || size >= bytes) {
                return new Stretch(events, Math.min(until, event.offset() - 1));
            }
            events.add(event);
            size += event.weight();
        }
        return new Stretch(events, Math.min(until, head));
    }

    /** Whether a reader at the mark is in the older half, and so in danger of being left behind. */
    synchronized boolean isFarBehind(Mark mark) {
        if (mark.run() != run || mark.offset() < floor) {
            return false;
        }
        int next = indexAfter(mark.offset());
        return next < slots.size() && totalBytes - slot(next).bytesBefore() > maxBytes / 2;
    }

    private int indexAfter(long offset) {
        int low = oldest;
        int high = slots.size();
        while (low < high) {
            int middle = (low + high) >>> 1;
            if (slot(middle).event().offset() <= offset) {
                low = middle + 1;
            } else {
                high = middle;
            }
        }
        return low;
    }

    private void dropOldest() {
        floor = slot(oldest).event().offset();
        slots.set(oldest++, null);
        if (oldest > slots.size() / 2) {
            slots.subList(0, oldest).clear();
            oldest = 0;
        }
    }

    private Slot slot(int index) {
        return Objects.requireNonNull(slots.get(index));
    }
}
