package dev.wadi.log;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Collects the answer to a query from messages in offset order, within the query's limits. */
public final class PageFiller {
    private final List<Entry> entries = new ArrayList<>();
    private final Query query;
    private long through;
    private long bytes;
    private boolean full;

    public PageFiller(Query query) {
        this.query = query;
        this.through = query.from() - 1;
    }

    /**
     * @param entry null for a message that is no event
     * @return false if the message is left for the next page
     */
    public boolean offer(long offset, int size, @Nullable Entry entry) {
        if (full) {
            return false;
        }
        if (entry != null
                && offset > through
                && offset <= query.until()
                && query.slice().holds(entry.event())) {
            bytes += size;
            if (bytes > query.maxBytes() && !entries.isEmpty()) {
                full = true;
                return false;
            }
            entries.add(entry);
            full = entries.size() == query.maxEvents();
        }
        through = Math.max(through, offset);
        return true;
    }

    /** Every message up to here has been offered. */
    public void passTo(long offset) {
        if (!full) {
            through = Math.max(through, offset);
        }
    }

    public boolean isFull() {
        return full;
    }

    /** Whether it is full or has reached the query's end. */
    public boolean isDone() {
        return full || through >= query.until();
    }

    public long through() {
        return through;
    }

    /** @param bounds as {@link Page} defines them */
    public Page finish(Bounds bounds) {
        return new Page(entries, Math.min(through, query.until()), bounds);
    }
}
