package dev.wadi.log.jetstream;

import dev.wadi.event.Rejection;
import io.nats.client.JetStreamApiException;
import io.nats.client.JetStreamManagement;
import io.nats.client.api.AckPolicy;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.api.ConsumerInfo;
import java.io.IOException;
import java.time.Duration;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A consumer that nodes share. Where acks remove nothing from its stream it lives on one server, since after a partition
 * 2.10's replicas can move their ack floor past messages that nobody has acked. Its owner must be able to make it anew.
 */
record Durable(EventStream stream, String name) {
    private static final Logger LOG = LoggerFactory.getLogger(Durable.class);
    private static final int CONSUMER_NOT_FOUND = 10014;
    private static final Duration PAUSE = Duration.ofMillis(500);

    /** Three unanswered requests. A quick restart of its server costs a consumer no repeats. */
    private static final Duration PATIENCE = Duration.ofSeconds(9);

    ConsumerConfiguration.Builder describe(@Nullable String filter) {
        ConsumerConfiguration.Builder config = ConsumerConfiguration.builder()
                .durable(name)
                .ackPolicy(AckPolicy.Explicit)
                .filterSubject(filter);
        return stream.keepsAcked() ? config.numReplicas(1) : config;
    }

    /**
     * Creates or updates it. For minutes after a server's crash, 2.10 still puts new consumers there. So a fresh one that
     * does not answer is removed, and the next try draws a server anew.
     */
    ConsumerInfo put(JetStreamManagement api, ConsumerConfiguration config, boolean fresh)
            throws IOException, JetStreamApiException {
        try {
            return api.addOrUpdateConsumer(stream.name(), config);
        } catch (IOException silent) {
            if (fresh && canMove()) {
                stream.discardConsumer(name);
            }
            throw silent;
        }
    }

    /** Without its consumer, an interest stream would drop what waits for it. */
    private boolean canMove() {
        return stream.isReplicated() && stream.keepsAcked();
    }

    @Nullable
    ConsumerInfo find() {
        return stream.find(CONSUMER_NOT_FOUND, api -> api.getConsumerInfo(stream.name(), name));
    }

    /** Deletes one that stays silent while its stream has a leader, as its server is gone or has lost it in a crash. */
    @Nullable
    ConsumerInfo findAlive() {
        long began = System.nanoTime();
        while (true) {
            try {
                return find();
            } catch (Rejection silent) {
                if (!canMove()) {
                    throw silent;
                }
                stream.bounds();
            }
            if (System.nanoTime() - began > PATIENCE.toNanos()) {
                LOG.warn(
                        "The consumer {} of {} has not answered for {} s, and is removed",
                        name,
                        stream.name(),
                        PATIENCE.toSeconds());
                stream.discardConsumer(name);
                return null;
            }
            LockSupport.parkNanos(PAUSE.toNanos());
        }
    }

    void delete() {
        stream.find(CONSUMER_NOT_FOUND, api -> api.deleteConsumer(stream.name(), name));
    }
}
