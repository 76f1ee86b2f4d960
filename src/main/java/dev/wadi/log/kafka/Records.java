package dev.wadi.log.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wadi.event.MediaType;
import dev.wadi.log.Entry;
import dev.wadi.log.EntryDecoder;
import dev.wadi.log.Outgoing;
import java.nio.ByteBuffer;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.apache.kafka.common.header.internals.RecordHeader;
import org.jspecify.annotations.Nullable;

/**
 * An event as a record. Its JSON is the value. The key holds the byte 1, the identity, an offset, and the subject: as
 * headers, these took a quarter of a replay's time. A stored format.
 *
 * <p>Kafka cannot refuse a duplicate, so two nodes may both store one event. The key's offset therefore tells how far
 * the writer had read the topic without finding that identity. A record is a <em>copy</em> if one with its identity lies
 * between there and itself. That depends on the topic alone, so all readers and both writers agree on which one counts.
 */
final class Records {
    /** How many records a node remembers the identities of, and how far a reader looks back for an original. */
    static final int MEMORY = 500_000;

    private static final byte FORMAT = 1;
    private static final int CHECKED_AT = 17;
    private static final int SUBJECT_AT = 25;
    private static final Header CONTENT_TYPE = new RecordHeader("content-type", MediaType.STRUCTURED.getBytes(UTF_8));

    private Records() {}

    static ProducerRecord<byte[], byte[]> of(String topic, Outgoing event, long checked) {
        byte[] subject = event.subject().getBytes(UTF_8);
        byte[] key = ByteBuffer.allocate(SUBJECT_AT + subject.length)
                .put(FORMAT)
                .put(event.identityBytes())
                .putLong(checked)
                .put(subject)
                .array();
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, 0, key, event.json());
        record.headers().add(CONTENT_TYPE);
        Entry.Headers beside = event.headers();
        for (String name : Entry.Headers.NAMES) {
            String value = beside.get(name);
            if (value != null) {
                record.headers().add(name, value.getBytes(UTF_8));
            }
        }
        return record;
    }

    /** Null for a record that Wadi did not write. */
    static @Nullable UUID identity(ConsumerRecord<byte[], byte[]> record) {
        if (!isOwn(record)) {
            return null;
        }
        ByteBuffer key = ByteBuffer.wrap(record.key());
        return new UUID(key.getLong(1), key.getLong(1 + Long.BYTES));
    }

    /** An original of this record would lie after this offset. */
    static long checked(ConsumerRecord<byte[], byte[]> record) {
        long before = Cursor.offset(record) - 1;
        long claimed = isOwn(record) ? ByteBuffer.wrap(record.key()).getLong(CHECKED_AT) : before;
        return Math.max(Math.max(0, before - MEMORY), Math.min(before, claimed));
    }

    static EntryDecoder.Stored stored(String epoch, ConsumerRecord<byte[], byte[]> record) {
        boolean own = isOwn(record);
        return new EntryDecoder.Stored(
                epoch,
                Cursor.offset(record),
                own ? new String(record.key(), SUBJECT_AT, record.key().length - SUBJECT_AT, UTF_8) : "",
                record.value() == null ? new byte[0] : record.value(),
                own,
                name -> text(record, name));
    }

    private static boolean isOwn(ConsumerRecord<byte[], byte[]> record) {
        byte[] key = record.key();
        return key != null && key.length > SUBJECT_AT && key[0] == FORMAT;
    }

    private static @Nullable String text(ConsumerRecord<byte[], byte[]> record, String name) {
        Header header = record.headers().lastHeader(name);
        return header == null || header.value() == null ? null : new String(header.value(), UTF_8);
    }
}
