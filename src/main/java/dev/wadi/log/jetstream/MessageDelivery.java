package dev.wadi.log.jetstream;

import dev.wadi.log.Entry;
import dev.wadi.log.Pull;
import io.nats.client.Message;
import java.time.Duration;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A consumer's message. An answer that cannot be sent is dropped, and the server delivers the message again. */
record MessageDelivery(Message message, Entry entry) implements Pull.Delivery {
    private static final Logger LOG = LoggerFactory.getLogger(MessageDelivery.class);

    @Override
    public int attempt() {
        return (int) message.metaData().deliveredCount();
    }

    @Override
    public void ack() {
        answer(message::ack);
    }

    @Override
    public void nak(Duration delay) {
        answer(() -> message.nakWithDelay(delay));
    }

    private void answer(Runnable send) {
        try {
            send.run();
        } catch (IllegalStateException disconnected) {
            LOG.debug("No connection to settle offset {}", entry.offset());
        }
    }
}
