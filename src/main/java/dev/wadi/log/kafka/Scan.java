package dev.wadi.log.kafka;

import dev.wadi.log.EntryDecoder;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Reads the log from any offset without its copies, as {@link Records} defines them. For one thread at a time. */
final class Scan implements AutoCloseable {
    private static final int LEAST_MEMORY = 4096;

    private final Deque<ConsumerRecord<byte[], byte[]>> originals = new ArrayDeque<>();

    /** The last offset of each identity after {@link #remembered}, in offset order. */
    private final Map<UUID, Long> recent = new LinkedHashMap<>();

    private final Cursor cursor;
    private long remembered;
    private long judged;
    private long memory = LEAST_MEMORY;

    Scan(Topic topic, String epoch, long after, Duration fetchWait) {
        this.cursor = new Cursor(topic, epoch, after, fetchWait);
        this.remembered = after;
        this.judged = after;
    }

    void seek(long after) {
        originals.clear();
        judged = after;
        rewind(after);
    }

    private void rewind(long after) {
        recent.clear();
        remembered = after;
        cursor.seek(after);
    }

    String epoch() {
        return cursor.epoch();
    }

    boolean isLost() {
        return cursor.isLost();
    }

    /** Every original up to here has been taken. */
    long through() {
        return originals.isEmpty() ? judged : Cursor.offset(originals.element()) - 1;
    }

    /** The next original that has been fetched. It stays the next until it is taken. */
    EntryDecoder.@Nullable Stored peek() {
        return originals.isEmpty() ? null : Records.stored(epoch(), originals.element());
    }

    void take() {
        originals.remove();
    }

    /** May bring no original although the log has more, because it went back to look for one. */
    void fetch(Duration wait) {
        List<ConsumerRecord<byte[], byte[]>> records = cursor.poll(wait);
        long reach = Long.MAX_VALUE;
        for (ConsumerRecord<byte[], byte[]> record : records) {
            reach = Cursor.offset(record) > judged ? Math.min(reach, Records.checked(record)) : reach;
        }
        if (reach < remembered) {
            rewind(reach);
            return;
        }
        for (ConsumerRecord<byte[], byte[]> record : records) {
            UUID identity = Records.identity(record.key());
            Long earlier = null;
            if (identity != null) {
                earlier = recent.remove(identity);
                recent.put(identity, Cursor.offset(record));
            }
            if (Cursor.offset(record) > judged && (earlier == null || earlier <= Records.checked(record))) {
                originals.add(record);
            }
        }
        judged = Math.max(judged, cursor.through());
        if (reach != Long.MAX_VALUE) {
            forget(judged - reach, records.size());
        }
    }

    /** Keeps twice what was needed lately, so that going back stays rare. */
    private void forget(long needed, int read) {
        memory = Math.max(Math.max(LEAST_MEMORY, memory - read / 8), Math.min(2 * needed, Records.MEMORY));
        remembered = Math.max(remembered, judged - memory);
        Iterator<Long> oldest = recent.values().iterator();
        while (oldest.hasNext() && oldest.next() <= remembered) {
            oldest.remove();
        }
    }

    @Override
    public void close() {
        cursor.close();
    }
}
