package dev.wadi.log.kafka;

import dev.wadi.event.Rejection;
import dev.wadi.log.Backlog;
import dev.wadi.log.Condition;
import dev.wadi.log.Daemons;
import dev.wadi.log.EventWriter;
import dev.wadi.log.Outgoing;
import dev.wadi.log.Receipt;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.errors.RecordTooLargeException;

/** Sends an event unless its identity is known, and answers once this node has read back which record came first. */
final class KafkaWriter implements EventWriter, AutoCloseable {
    /** Outlasts the producer's own retries, which span a leader election. */
    private static final long ANSWER_SECONDS = 15;

    /** Records carry their writers' time. */
    private static final Duration CLOCK_SKEW = Duration.ofSeconds(30);

    /** The producer can block, and one thread keeps the order. The backlog bounds its queue. */
    private final ExecutorService sender = Executors.newSingleThreadExecutor(Daemons.named("wadi-kafka-writer"));

    private final Backlog backlog = new Backlog();
    private final Identities identities = new Identities();
    private final Topic topic;
    private final KafkaProducer<byte[], byte[]> producer;
    private final int maxEventBytes;
    private final Follower follower;

    KafkaWriter(Topic topic, KafkaProducer<byte[], byte[]> producer, int maxEventBytes) {
        this.topic = topic;
        this.producer = producer;
        this.maxEventBytes = maxEventBytes;
        this.follower = new Follower(topic, this::beforeWindow, identities);
    }

    private long beforeWindow() {
        Instant start = Instant.now().minus(DUPLICATE_WINDOW).minus(CLOCK_SKEW);
        return Math.max(topic.lastBefore(start), topic.last() - Records.MEMORY);
    }

    /** Returns once this node knows the identities of all that is stored. */
    void catchUp() {
        follower.await(topic.last());
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // The append's own future takes every outcome.
    public CompletableFuture<List<Receipt>> append(List<Outgoing> events) {
        try {
            Condition condition = Condition.of(events);
            if (condition != null) {
                throw new Rejection(
                        Rejection.Reason.UNSUPPORTED,
                        "This log cannot check the scope '" + condition.scope() + "' and store in one step. Drop "
                                + Condition.OFFSET_HEADER + ", or run Wadi on JetStream or Redis.");
            }
            if (events.isEmpty()) {
                return CompletableFuture.completedFuture(List.of());
            }
            events.forEach(event -> event.requireFit(0, maxEventBytes));
            long weight = backlog.admit(events);
            CompletableFuture<List<Receipt>> result = new CompletableFuture<>();
            result.orTimeout(ANSWER_SECONDS, TimeUnit.SECONDS);
            sender.execute(() -> send(events, result));
            return result.handle((receipts, failure) -> {
                backlog.release(weight);
                if (failure != null) {
                    throw rejection(failure);
                }
                return receipts;
            });
        } catch (Rejection | RejectedExecutionException e) {
            return CompletableFuture.failedFuture(rejection(e));
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callbacks take both outcomes.
    private void send(List<Outgoing> events, CompletableFuture<List<Receipt>> result) {
        List<Identities.Claim> claims = new ArrayList<>(events.size());
        Receipts receipts = new Receipts(events.size(), result);
        try {
            if (!result.isDone()) {
                follower.await(0);
            }
            for (int i = 0; i < events.size() && !result.isDone(); i++) {
                Identities.Claim claim = identities.claim(events.get(i).identity(), receipts, i);
                if (claim != null) {
                    claims.add(claim);
                    producer.send(Records.of(topic.name(), events.get(i), claim.checked), claim);
                }
            }
        } catch (RuntimeException e) {
            result.completeExceptionally(e);
        }
        result.whenComplete((done, failure) -> {
            if (failure != null) {
                Rejection why = rejection(failure);
                claims.forEach(claim -> identities.abandon(claim, why));
            }
        });
    }

    private static Rejection rejection(Throwable failure) {
        if (failure instanceof RecordTooLargeException) {
            return new Rejection(Rejection.Reason.TOO_LARGE, "An event is larger than the topic's max.message.bytes.");
        }
        return Objects.requireNonNullElse(
                Rejection.in(failure),
                Backlog.unconfirmed("Kafka: " + failure.getClass().getSimpleName()));
    }

    @Override
    public void close() {
        sender.shutdownNow();
        follower.close();
    }
}
