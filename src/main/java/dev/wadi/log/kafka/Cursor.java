package dev.wadi.log.kafka;

import dev.wadi.event.Rejection;
import dev.wadi.log.Bounds;
import java.time.Duration;
import java.util.List;
import org.apache.kafka.clients.consumer.CloseOptions;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.consumer.OffsetOutOfRangeException;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.TimeoutException;

/** Reads the records of one epoch of a topic in order, passing over those that have expired. For one thread at a time. */
final class Cursor implements AutoCloseable {
    /** For a cursor that stays at the end of its topic. */
    static final Duration LONG_POLL = Duration.ofMillis(200);

    private static final Duration IDLE_CHECK = Duration.ofSeconds(1);

    private final Topic topic;
    private final String epoch;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private long through;
    private boolean lost;

    Cursor(Topic topic, String epoch, long after, Duration fetchWait) {
        this.topic = topic;
        this.epoch = epoch;
        this.consumer = Clients.ask(() -> topic.clients().consumer(fetchWait));
        consumer.assign(List.of(topic.partition()));
        seek(after);
    }

    static long offset(ConsumerRecord<byte[], byte[]> record) {
        return record.offset() + 1;
    }

    void seek(long after) {
        through = after;
        consumer.seek(topic.partition(), after);
    }

    String epoch() {
        return epoch;
    }

    long through() {
        return through;
    }

    /** Whether the topic was replaced, or now ends before this cursor. No record comes after that. */
    boolean isLost() {
        return lost;
    }

    List<ConsumerRecord<byte[], byte[]>> poll(Duration wait) {
        try {
            List<ConsumerRecord<byte[], byte[]>> records = consumer.poll(wait).records(topic.partition());
            // The client follows a topic's name into its successor without a word.
            lost = lost
                    || !topic.epoch(records.isEmpty() ? IDLE_CHECK : Topic.MOMENT)
                            .equals(epoch);
            if (lost) {
                return List.of();
            }
            through = records.isEmpty() ? position() : offset(records.getLast());
            return records;
        } catch (OffsetOutOfRangeException e) {
            seek(through);
            Bounds bounds = topic.bounds(Duration.ZERO);
            lost = lost || !bounds.epoch().equals(epoch) || bounds.last() < through;
            seek(Math.max(through, bounds.first() - 1));
            return List.of();
        } catch (KafkaException | Rejection e) {
            seek(through);
            throw e instanceof KafkaException failure ? Clients.unavailable(failure) : e;
        }
    }

    /** It can move without a record, past the marker of somebody's transaction. */
    private long position() {
        try {
            return consumer.position(topic.partition(), Duration.ZERO);
        } catch (TimeoutException unconfirmed) {
            return through;
        }
    }

    @Override
    public void close() {
        // The client will not close on an interrupted thread.
        boolean interrupted = Thread.interrupted();
        consumer.close(CloseOptions.timeout(Duration.ZERO));
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
