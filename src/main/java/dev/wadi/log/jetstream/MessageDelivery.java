package dev.wadi.log.jetstream;

import dev.wadi.log.Entry;
import dev.wadi.log.Pull;
import io.nats.client.Message;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A consumer's message. An answer that cannot be sent is dropped, and the server delivers the message again. */
class MessageDelivery implements Pull.Delivery {
    private static final Logger LOG = LoggerFactory.getLogger(MessageDelivery.class);

    private final Message message;
    private final Entry entry;

    MessageDelivery(Message message, Entry entry) {
        this.message = message;
        this.entry = entry;
    }

    @Override
    public Entry entry() {
        return entry;
    }

    @Override
    public int attempt() {
        return (int) Sequences.deliveries(message);
    }

    @Override
    public void ack() {
        answer(message::ack);
    }

    /** Exclusive of {@link #keepAlive}, which would replace the delay with the ack wait if it came second. */
    @Override
    public synchronized void nak(Duration delay) {
        answer(() -> message.nakWithDelay(delay));
    }

    @Override
    public synchronized void keepAlive() {
        answer(message::inProgress);
    }

    private void answer(Runnable send) {
        try {
            send.run();
        } catch (IllegalStateException disconnected) {
            LOG.debug("No connection to answer for offset {}", entry.offset());
        }
    }
}
