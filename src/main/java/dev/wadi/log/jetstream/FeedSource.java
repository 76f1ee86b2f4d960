package dev.wadi.log.jetstream;

import dev.wadi.log.Bounds;
import dev.wadi.log.Entry;
import dev.wadi.log.Pull;
import io.nats.client.Message;
import io.nats.client.api.AckPolicy;
import io.nats.client.api.ConsumerConfiguration;
import java.time.Duration;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A node's own consumer of the whole stream, made anew whenever it stops answering. */
final class FeedSource implements MessagePull.Source {
    private static final Logger LOG = LoggerFactory.getLogger(FeedSource.class);
    private static final int MAX_PENDING = 8192;

    /** At most one request's worth. */
    private final Queue<Runnable> acks = new ConcurrentLinkedQueue<>();

    private final EventStream stream;
    private final MessageDecoder decoder;
    private final String name;
    private final Duration ackWait;
    private final int maxDeliveries;
    private String epoch;
    private long highest;
    private boolean made;

    FeedSource(EventStream stream, MessageDecoder decoder, String name, Duration ackWait, int maxDeliveries) {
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
    public Pull.@Nullable Delivery deliver(Message message) {
        long offset = Sequences.ofStream(message);
        if (offset > highest + 1) {
            LOG.warn("The consumer {} did not get the offsets {} to {}", name, highest + 1, offset - 1);
        }
        highest = Math.max(highest, offset);
        Entry entry = decoder.decode(message, epoch, offset);
        return entry == null ? null : new Gathered(message, entry);
    }

    @Override
    public void prepare() {
        acks.clear();
        stream.deleteConsumer(name);
        Bounds bounds = stream.bounds();
        if (!bounds.epoch().equals(epoch)) {
            LOG.warn("The stream was replaced. The consumer {} goes on from the start of the new one.", name);
            highest = 0;
        } else if (made) {
            LOG.warn(
                    "The consumer {} is made anew after offset {}, without the retries it had waiting.", name, highest);
        }
        made = true;
        highest = Math.min(highest, bounds.last());
        epoch = bounds.epoch();
        stream.addPassingConsumer(
                ConsumerConfiguration.builder()
                        .durable(name)
                        .ackPolicy(AckPolicy.Explicit)
                        .ackWait(ackWait)
                        .maxDeliver(maxDeliveries)
                        .maxAckPending(MAX_PENDING),
                highest + 1);
        if (!stream.bounds().epoch().equals(epoch)) {
            throw new IllegalStateException("the stream was replaced");
        }
    }

    @Override
    public boolean gathers() {
        return true;
    }

    @Override
    public void sendAcks() {
        for (Runnable ack = acks.poll(); ack != null; ack = acks.poll()) {
            ack.run();
        }
    }

    @Override
    public void close() {
        stream.deleteConsumer(name);
    }

    /** Its ack leaves with the others of its burst, or with the next keep-alive if a slow step draws the burst out. */
    private final class Gathered extends MessageDelivery {
        Gathered(Message message, Entry entry) {
            super(message, entry);
        }

        @Override
        public void ack() {
            acks.add(super::ack);
        }

        @Override
        public synchronized void keepAlive() {
            super.keepAlive();
            sendAcks();
        }
    }
}
