package dev.wadi.log.jetstream;

import dev.wadi.event.Rejection;
import io.nats.client.api.AckPolicy;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.api.ConsumerInfo;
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
    private static final Duration ELECTION_PAUSE = Duration.ofMillis(500);

    /** Two of the server's longest election time-outs, which are 9 seconds. */
    private static final Duration LONGEST_ELECTION = Duration.ofSeconds(20);

    ConsumerConfiguration.Builder describe(@Nullable String filter) {
        ConsumerConfiguration.Builder config = ConsumerConfiguration.builder()
                .durable(name)
                .ackPolicy(AckPolicy.Explicit)
                .filterSubject(filter);
        return stream.keepsAcked() ? config.numReplicas(1) : config;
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
                // Without its consumer, an interest stream would drop what waits for it.
                if (!stream.isReplicated() || !stream.keepsAcked()) {
                    throw silent;
                }
                stream.bounds();
            }
            if (System.nanoTime() - began > LONGEST_ELECTION.toNanos()) {
                LOG.warn(
                        "The consumer {} of {} has had no leader for {} s, and is removed",
                        name,
                        stream.name(),
                        LONGEST_ELECTION.toSeconds());
                delete();
                return null;
            }
            LockSupport.parkNanos(ELECTION_PAUSE.toNanos());
        }
    }

    void delete() {
        stream.find(CONSUMER_NOT_FOUND, api -> api.deleteConsumer(stream.name(), name));
    }
}
