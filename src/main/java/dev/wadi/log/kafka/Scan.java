package dev.wadi.log.kafka;

import dev.wadi.log.EntryDecoder;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** Reads the log from any offset without its copies, as {@link Records} defines them. For one thread at a time. */
final class Scan implements AutoCloseable {
    private static final int LEAST_MEMORY = 8192;

    private final Deque<EntryDecoder.Stored> originals = new ArrayDeque<>();
    private final Cursor cursor;

    /** The identities after {@link #remembered}, as far as it has room. */
    private RecentKeys recent = new RecentKeys(LEAST_MEMORY);

    private long remembered;
    private long judged;

    Scan(Topic topic, String epoch, long after, Duration fetchWait) {
        this.cursor = new Cursor(topic, epoch, after, fetchWait);
        this.remembered = after;
        this.judged = after;
    }

    void seek(long after) {
        originals.clear();
        judged = after;
        rewind(after, LEAST_MEMORY);
    }

    private void rewind(long after, int memory) {
        recent = new RecentKeys(memory);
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
        return originals.isEmpty() ? judged : originals.element().offset() - 1;
    }

    /** The next original that has been fetched. It stays the next until it is taken. */
    EntryDecoder.@Nullable Stored peek() {
        return originals.peek();
    }

    void take() {
        originals.remove();
    }

    /** May bring no original although the log has more, because it went back to look for one. */
    void fetch(Duration wait) {
        for (ConsumerRecord<byte[], byte[]> record : cursor.poll(wait)) {
            long offset = Cursor.offset(record);
            UUID identity = Records.identity(record);
            if (offset > judged) {
                long checked = Records.checked(record);
                if (checked < remembered || offset - checked > recent.capacity()) {
                    // Twice what is needed, so that going back stays rare.
                    int memory = (int) Math.min(2 * (offset - checked), Records.MEMORY + 1);
                    rewind(checked, Math.max(memory, recent.capacity()));
                    return;
                }
                if (identity == null || recent.find(identity, checked) == 0) {
                    originals.add(Records.stored(epoch(), record));
                }
                judged = offset;
            }
            if (identity != null) {
                recent.add(identity, offset);
            }
        }
        judged = Math.max(judged, cursor.through());
    }

    @Override
    public void close() {
        cursor.close();
    }
}
