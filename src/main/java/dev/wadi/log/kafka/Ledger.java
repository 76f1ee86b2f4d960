package dev.wadi.log.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wadi.log.Parcels;
import java.util.List;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.concurrent.Future;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.apache.kafka.common.KafkaException;
import org.jspecify.annotations.Nullable;
import org.slf4j.LoggerFactory;

/**
 * Keys and values in a compacted topic, of which each node holds all in memory. The last write of a key holds. Safe for
 * any thread; each change is announced on this object's monitor.
 */
final class Ledger implements Follower.View, AutoCloseable {
    static final class Value {
        /** The offset of its record. */
        final long version;

        /** The offset of the record that ended the key's absence. */
        final long created;

        final byte[] bytes;

        private Value(long version, long created, byte[] bytes) {
            this.version = version;
            this.created = created;
            this.bytes = bytes;
        }

        <T> T as(Class<T> type) {
            return Parcels.head(bytes, type);
        }
    }

    private final NavigableMap<String, Value> values = new TreeMap<>();
    private final Topic topic;
    private final KafkaProducer<byte[], byte[]> producer;
    private final Follower follower;
    private long bytes;

    Ledger(Topic topic, KafkaProducer<byte[], byte[]> producer) {
        this.topic = topic;
        this.producer = producer;
        this.follower = new Follower(topic, () -> 0, this);
    }

    /** Returns once this node has every write that any node finished before. */
    Ledger current() {
        follower.await(topic.last());
        return this;
    }

    synchronized @Nullable Value get(String key) {
        return values.get(key);
    }

    /** A copy, in the order of the keys. */
    synchronized NavigableMap<String, Value> under(String prefix) {
        return new TreeMap<>(values.subMap(prefix, true, prefix + Character.MAX_VALUE, false));
    }

    synchronized long bytes() {
        return bytes;
    }

    /** Null removes the key. Gives the version, once the write is stored and seen here. */
    long put(String key, byte @Nullable [] value) {
        long version = Clients.ask(() -> Clients.await(send(key, value))).offset() + 1;
        follower.await(version);
        return version;
    }

    /**
     * True for exactly one of the nodes that race for an absent key. A loser's value may still replace the winner's.
     */
    boolean putFirst(String key, byte[] value) {
        if (current().get(key) != null) {
            return false;
        }
        long version = put(key, value);
        Value now = get(key);
        return now != null && now.created == version;
    }

    /** Does not wait, and may be lost. */
    @SuppressWarnings("FutureReturnValueIgnored")
    void discard(String key) {
        try {
            send(key, null);
        } catch (KafkaException | IllegalStateException e) {
            LoggerFactory.getLogger(Ledger.class).debug("{} stays: {}", key, e.getMessage());
        }
    }

    private Future<RecordMetadata> send(String key, byte @Nullable [] value) {
        return producer.send(new ProducerRecord<>(topic.name(), 0, key.getBytes(UTF_8), value));
    }

    @Override
    public synchronized void restart(String epoch, long after) {
        values.clear();
        bytes = 0;
    }

    @Override
    public synchronized void accept(List<ConsumerRecord<byte[], byte[]>> records) {
        for (ConsumerRecord<byte[], byte[]> record : records) {
            String key = record.key() == null ? "" : new String(record.key(), UTF_8);
            long version = Cursor.offset(record);
            Value old = values.remove(key);
            bytes -= old == null ? 0 : old.bytes.length;
            if (record.value() != null) {
                values.put(key, new Value(version, old == null ? version : old.created, record.value()));
                bytes += record.value().length;
            }
        }
        if (!records.isEmpty()) {
            notifyAll();
        }
    }

    @Override
    public void close() {
        follower.close();
    }
}
