package dev.wadi.log.jetstream;

import dev.wadi.log.Bounds;
import dev.wadi.log.Entry;
import dev.wadi.log.Pull;
import io.nats.client.Message;
import io.nats.client.PullRequestOptions;
import io.nats.client.api.AckPolicy;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.support.Status;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** A node's own consumer of the whole stream, made anew whenever it stops answering. For one reading thread. */
final class FeedPull implements Pull {
    private static final int BATCH = 2048;
    private static final long BATCH_BYTES = 8 << 20;
    private static final Duration EXPIRY = Duration.ofSeconds(1);
    private static final long SILENCE_NANOS = Duration.ofSeconds(3).toNanos();

    private final EventStream stream;
    private final MessageDecoder decoder;
    private final String name;
    private final Duration ackWait;
    private final int maxDeliveries;
    private @Nullable PullInbox inbox;
    private String epoch;
    private long highest;
    private int owed;
    private long heard;

    FeedPull(EventStream stream, MessageDecoder decoder, String name, Duration ackWait, int maxDeliveries) {
        this.stream = stream;
        this.decoder = decoder;
        this.name = name;
        this.ackWait = ackWait;
        this.maxDeliveries = maxDeliveries;
        Bounds start = stream.bounds();
        this.epoch = start.epoch();
        this.highest = start.last();
    }

    @Override
    public @Nullable Delivery next(Duration wait) throws InterruptedException {
        try {
            while (true) {
                Message message = receive(wait);
                if (message == null) {
                    return null;
                }
                long offset = message.metaData().streamSequence();
                highest = Math.max(highest, offset);
                Entry entry = decoder.decode(message, epoch, offset);
                if (entry != null) {
                    return new MessageDelivery(message, entry);
                }
                message.ack();
            }
        } catch (IllegalStateException disconnected) {
            abandon();
            throw EventStream.unavailable(disconnected);
        }
    }

    private @Nullable Message receive(Duration wait) throws InterruptedException {
        PullInbox current = inbox == null ? open() : inbox;
        while (true) {
            if (owed == 0) {
                owed = BATCH;
                heard = System.nanoTime();
                long bytes = BATCH_BYTES + stream.connection().getMaxPayload();
                current.request(
                        PullRequestOptions.builder(BATCH).maxBytes(bytes).expiresIn(EXPIRY));
            }
            Message message = current.next(wait);
            if (message == null) {
                if (System.nanoTime() - heard > SILENCE_NANOS) {
                    abandon();
                }
                return null;
            }
            if (!message.isStatusMessage()) {
                owed--;
                return message;
            }
            owed = 0;
            Status status = message.getStatus();
            if (status.getCode() == Status.REQUEST_TIMEOUT_CODE) {
                return null;
            }
            if (!Status.MESSAGE_SIZE_EXCEEDS_MAX_BYTES.equals(status.getMessage())) {
                throw new IllegalStateException("the consumer " + name + " answered " + status.getMessageWithCode());
            }
        }
    }

    private PullInbox open() {
        stream.deleteConsumer(name);
        Bounds bounds = stream.bounds();
        highest = bounds.epoch().equals(epoch) ? Math.min(highest, bounds.last()) : 0;
        epoch = bounds.epoch();
        stream.addPassingConsumer(
                ConsumerConfiguration.builder()
                        .durable(name)
                        .ackPolicy(AckPolicy.Explicit)
                        .ackWait(ackWait)
                        .maxDeliver(maxDeliveries)
                        .maxAckPending(4L * BATCH),
                highest + 1);
        if (!stream.bounds().epoch().equals(epoch)) {
            throw new IllegalStateException("the stream was replaced");
        }
        owed = 0;
        inbox = new PullInbox(stream.connection(), stream.name(), name);
        return inbox;
    }

    private void abandon() {
        if (inbox != null) {
            inbox.close();
            inbox = null;
        }
    }

    @Override
    public void close() {
        abandon();
        stream.deleteConsumer(name);
    }
}
