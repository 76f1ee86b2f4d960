package dev.wadi.log.kafka;

import dev.wadi.event.Rejection;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Supplier;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.apache.kafka.common.errors.AuthenticationException;
import org.apache.kafka.common.errors.AuthorizationException;
import org.apache.kafka.common.errors.InterruptException;
import org.apache.kafka.common.errors.InvalidConfigurationException;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Makes Kafka's clients, and turns their failures into rejections.
 *
 * @param properties the client's own settings. They override Wadi's tuning, but not what its promises rest on
 */
record Clients(Map<String, String> properties) {
    /** For one answer. */
    static final Duration PATIENCE = Duration.ofSeconds(4);

    /** Of a record in a topic that Wadi creates: the largest event as a dead letter, with room to spare. */
    static final int MAX_RECORD_BYTES = 2 << 20;

    private static final String REFUSED = "its set-up does not fit. ";

    KafkaProducer<byte[], byte[]> producer() {
        Map<String, Object> all = over(Map.of(
                "linger.ms", "1",
                "batch.size", "262144",
                "max.request.size", Integer.toString(MAX_RECORD_BYTES),
                "request.timeout.ms", "5000",
                "delivery.timeout.ms", "12000"));
        all.putAll(Map.of("acks", "all", "enable.idempotence", "true", "max.block.ms", PATIENCE.toMillis()));
        all.remove("transactional.id");
        return new KafkaProducer<>(all, new ByteArraySerializer(), new ByteArraySerializer());
    }

    /** @param fetchWait how long the broker holds a fetch that finds nothing, and with it the next after a seek */
    KafkaConsumer<byte[], byte[]> consumer(Duration fetchWait) {
        Map<String, Object> all = over(Map.of("max.poll.records", "1000", "receive.buffer.bytes", "-1"));
        all.putAll(Map.of(
                "auto.offset.reset", "none",
                "enable.auto.commit", "false",
                "allow.auto.create.topics", "false",
                "fetch.max.wait.ms", (int) fetchWait.toMillis()));
        all.remove("group.id");
        return new KafkaConsumer<>(all, new ByteArrayDeserializer(), new ByteArrayDeserializer());
    }

    Admin admin() {
        Map<String, Object> all = over(Map.of());
        int patience = (int) PATIENCE.toMillis();
        all.putAll(Map.of("request.timeout.ms", patience, "default.api.timeout.ms", patience));
        return Admin.create(all);
    }

    private Map<String, Object> over(Map<String, String> tuning) {
        Map<String, Object> all = new HashMap<>(tuning);
        all.put("enable.metrics.push", "false");
        all.put("auto.include.jmx.reporter", "false");
        all.putAll(properties);
        return all;
    }

    /** Throws the {@link KafkaException} that the future failed with. */
    static <T> T await(Future<T> answer) {
        try {
            return answer.get(PATIENCE.toMillis(), TimeUnit.MILLISECONDS);
        } catch (InterruptedException e) {
            throw new InterruptException(e);
        } catch (ExecutionException e) {
            throw e.getCause() instanceof KafkaException cause ? cause : new KafkaException(e.getCause());
        } catch (TimeoutException e) {
            throw new KafkaException("no answer in " + PATIENCE.toSeconds() + " s");
        }
    }

    static <T> T ask(Supplier<T> question) {
        try {
            return question.get();
        } catch (KafkaException e) {
            throw unavailable(e);
        }
    }

    static Rejection unavailable(KafkaException failure) {
        Throwable cause = Objects.requireNonNullElse(failure.getCause(), failure);
        boolean refused = cause instanceof AuthenticationException
                || failure instanceof AuthenticationException
                || failure instanceof AuthorizationException
                || failure instanceof InvalidConfigurationException;
        return unavailable((refused ? REFUSED : "") + cause.getMessage());
    }

    static Rejection unavailable(String why) {
        return new Rejection(Rejection.Reason.UNAVAILABLE, "Cannot use Kafka: " + why);
    }

    /** Whether somebody has to change a setting, so that start-up need not try again. */
    static boolean isRefusal(Rejection failure) {
        return failure.getMessage().contains(REFUSED);
    }

    static Rejection refusal(String why) {
        return unavailable(REFUSED + why);
    }
}
