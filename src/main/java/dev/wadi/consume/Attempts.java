package dev.wadi.consume;

import dev.wadi.log.DeadLetters;
import dev.wadi.log.Entry;
import dev.wadi.log.Pull.Delivery;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a delivery to the handler and settles it: an ack, a nak with backoff, or after the last one a dead letter.
 *
 * <p>The last delivery is noted before it begins. A count alone could not tell an event that took its process down from
 * one that was only fetched beside it, and that still deserves its turn.
 */
final class Attempts {
    private static final Logger LOG = LoggerFactory.getLogger(Attempts.class);
    private static final int MAX_ERROR_CHARS = 2000;
    private static final Duration STORE_RETRY = Duration.ofSeconds(2);
    private static final String DIED = "The last delivery never finished: its process died or lost its connection.";

    private final String name;
    private final Policy policy;
    private final Handler handler;
    private final ConsumerStats stats;
    private final @Nullable DeadLetters letters;

    /** Without dead letters, an event that fails its last delivery is logged and dropped. */
    Attempts(String name, Policy policy, Handler handler, ConsumerStats stats, @Nullable DeadLetters letters) {
        this.name = name;
        this.policy = policy;
        this.handler = handler;
        this.stats = stats;
        this.letters = letters;
    }

    void run(Delivery delivery) {
        int attempt = delivery.attempt();
        if (attempt > 1) {
            stats.redeliveries.increment();
        }
        if (attempt >= policy.maxDeliveries() && letters != null) {
            runLast(delivery, letters);
        } else if (handle(delivery) == null || attempt >= policy.maxDeliveries()) {
            delivery.ack();
        } else {
            delivery.nak(policy.pauseAfter(attempt));
        }
    }

    private void runLast(Delivery delivery, DeadLetters store) {
        String id = delivery.entry().id();
        try {
            if (store.beginLast(name, id)) {
                String error = handle(delivery);
                if (error != null) {
                    bury(delivery.entry(), delivery.attempt(), error, store);
                }
            } else if (store.find(name, id) == null) {
                bury(delivery.entry(), Math.max(1, delivery.attempt() - 1), DIED, store);
            }
            store.finishLast(name, id);
            delivery.ack();
        } catch (RuntimeException e) {
            LOG.warn(
                    "The consumer {} keeps offset {}, as dead letters cannot be stored: {}",
                    name,
                    delivery.entry().offset(),
                    e.getMessage());
            delivery.nak(STORE_RETRY);
        }
    }

    /** Null for success, else what went wrong. */
    private @Nullable String handle(Delivery delivery) {
        try {
            handler.handle(delivery.entry(), delivery.attempt());
            stats.handled.increment();
            return null;
        } catch (Throwable failure) {
            String error = describe(failure);
            stats.failures.increment();
            LOG.warn(
                    "The consumer {} failed on offset {}, delivery {} of {}: {}",
                    name,
                    delivery.entry().offset(),
                    delivery.attempt(),
                    policy.maxDeliveries(),
                    error);
            return error;
        } finally {
            // A handler's interruption must not fail the calls that settle its event, nor end its thread.
            Thread.interrupted();
        }
    }

    private void bury(Entry entry, int attempts, String error, DeadLetters store) {
        store.put(
                new DeadLetters.Letter(
                        name,
                        entry.id(),
                        entry.epoch(),
                        entry.offset(),
                        entry.event().tenant(),
                        entry.event().type(),
                        attempts,
                        error,
                        Instant.now().truncatedTo(ChronoUnit.MILLIS).toString()),
                entry);
        stats.deadLetters.increment();
        LOG.warn("The consumer {} gave up on offset {}. It is the dead letter {}.", name, entry.offset(), entry.id());
    }

    /** On one line, since it may quote the event. */
    private static String describe(Throwable failure) {
        StringBuilder text = new StringBuilder(failure.toString());
        for (Throwable cause = failure.getCause();
                cause != null && text.length() < MAX_ERROR_CHARS;
                cause = cause.getCause()) {
            text.append(", caused by ").append(cause);
        }
        return text.substring(0, Math.min(text.length(), MAX_ERROR_CHARS)).replaceAll("[\\p{Cc}\\p{Cs}]", " ");
    }
}
