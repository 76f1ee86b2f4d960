package dev.wadi.bench;

import dev.wadi.log.Outgoing;
import dev.wadi.testing.KafkaBroker;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/** Kafka's own clients, with the settings that Wadi gives them. */
final class BareKafka implements LogRows.Bare, AutoCloseable {
    private final TopicPartition partition = new TopicPartition("bare", 0);
    private final KafkaProducer<byte[], byte[]> producer;
    private final KafkaConsumer<byte[], byte[]> consumer;
    private long end;

    BareKafka(KafkaBroker broker, int pageSize) {
        broker.create(partition.topic(), 1, Map.of());
        producer = new KafkaProducer<>(
                Map.<String, Object>of(
                        "bootstrap.servers", broker.servers(), "acks", "all", "linger.ms", 1, "batch.size", 262144),
                new ByteArraySerializer(),
                new ByteArraySerializer());
        consumer = new KafkaConsumer<>(
                Map.<String, Object>of(
                        "bootstrap.servers",
                        broker.servers(),
                        "max.poll.records",
                        pageSize,
                        "fetch.max.wait.ms",
                        5,
                        "receive.buffer.bytes",
                        -1),
                new ByteArrayDeserializer(),
                new ByteArrayDeserializer());
        consumer.assign(List.of(partition));
    }

    @Override
    public CompletableFuture<?> publish(List<Outgoing> batch) {
        CompletableFuture<Void> done = new CompletableFuture<>();
        AtomicInteger left = new AtomicInteger(batch.size());
        batch.forEach(event -> {
            var _ = producer.send(new ProducerRecord<>(partition.topic(), 0, null, event.json()), (stored, failure) -> {
                if (failure != null) {
                    done.completeExceptionally(failure);
                } else if (left.decrementAndGet() == 0) {
                    done.complete(null);
                }
            });
        });
        return done;
    }

    @Override
    public void replay(int count, Consumer<byte[]> reader) {
        end += count;
        consumer.seek(partition, end - count);
        for (int read = 0; read < count; ) {
            var records = consumer.poll(Duration.ofSeconds(1));
            records.forEach(record -> reader.accept(record.value()));
            read += records.count();
        }
    }

    @Override
    public void close() {
        producer.close();
        consumer.close();
    }
}
