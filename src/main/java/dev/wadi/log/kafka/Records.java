package dev.wadi.log.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wadi.event.MediaType;
import dev.wadi.log.Entry;
import dev.wadi.log.EntryDecoder;
import dev.wadi.log.Outgoing;
import java.nio.ByteBuffer;
import java.util.HexFormat;
import java.util.Objects;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.header.Header;
import org.jspecify.annotations.Nullable;

/**
 * An event as a record: its identity is the key, its JSON the value. A stored format.
 *
 * <p>Kafka cannot refuse a duplicate, so two nodes may both store one event. Each record therefore tells how far its
 * writer had read the topic without finding that identity. It is a <em>copy</em> if a record with its key lies between
 * there and itself. That depends on the topic alone, so all readers and both writers agree on which one counts.
 */
final class Records {
    /** How many records a node remembers the identities of, and how far a reader looks back for an original. */
    static final int MEMORY = 500_000;

    private static final String SUBJECT = "wadi-subject";
    private static final String CHECKED = "wadi-checked";
    private static final int KEY_BYTES = 16;
    private static final byte[] CONTENT_TYPE = MediaType.STRUCTURED.getBytes(UTF_8);

    private Records() {}

    static byte[] key(Outgoing event) {
        return HexFormat.of().parseHex(event.identity());
    }

    /** Null for a key that Wadi did not write. */
    static @Nullable UUID identity(byte @Nullable [] key) {
        if (key == null || key.length != KEY_BYTES) {
            return null;
        }
        ByteBuffer bytes = ByteBuffer.wrap(key);
        return new UUID(bytes.getLong(), bytes.getLong());
    }

    static ProducerRecord<byte[], byte[]> of(String topic, byte[] key, Outgoing event, long checked) {
        ProducerRecord<byte[], byte[]> record = new ProducerRecord<>(topic, 0, key, event.json());
        record.headers()
                .add("content-type", CONTENT_TYPE)
                .add(SUBJECT, event.subject().getBytes(UTF_8))
                .add(CHECKED, ByteBuffer.allocate(Long.BYTES).putLong(checked).array());
        Entry.Headers beside = event.headers();
        for (String name : Entry.Headers.NAMES) {
            String value = beside.get(name);
            if (value != null) {
                record.headers().add(name, value.getBytes(UTF_8));
            }
        }
        return record;
    }

    /** An original of this record would lie after this offset. */
    static long checked(ConsumerRecord<byte[], byte[]> record) {
        byte[] value = header(record, CHECKED);
        long before = Cursor.offset(record) - 1;
        return value == null || value.length != Long.BYTES
                ? before
                : Math.max(
                        Math.max(0, before - MEMORY),
                        Math.min(before, ByteBuffer.wrap(value).getLong()));
    }

    static EntryDecoder.Stored stored(String epoch, ConsumerRecord<byte[], byte[]> record) {
        return new EntryDecoder.Stored(
                epoch,
                Cursor.offset(record),
                Objects.requireNonNullElse(text(record, SUBJECT), ""),
                record.value() == null ? new byte[0] : record.value(),
                name -> text(record, name));
    }

    private static @Nullable String text(ConsumerRecord<byte[], byte[]> record, String name) {
        byte[] value = header(record, name);
        return value == null ? null : new String(value, UTF_8);
    }

    private static byte @Nullable [] header(ConsumerRecord<byte[], byte[]> record, String name) {
        Header header = record.headers().lastHeader(name);
        return header == null ? null : header.value();
    }
}
