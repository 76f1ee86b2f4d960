package dev.wadi.log.jetstream;

import dev.wadi.event.Attributes;
import dev.wadi.event.Event;
import dev.wadi.event.EventParser;
import dev.wadi.event.Rejection;
import dev.wadi.log.Entry;
import dev.wadi.log.Subjects;
import io.nats.client.Message;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** From stored messages to events. Any NATS client can write to the stream, so nothing in it is taken on trust. */
final class MessageDecoder {
    private static final Logger LOG = LoggerFactory.getLogger(MessageDecoder.class);

    private final Subjects subjects;
    private String countedEpoch = "";
    private long countedThrough;
    private long unreadable;

    MessageDecoder(Subjects subjects) {
        this.subjects = subjects;
    }

    /** Null for a message of another environment, and for one that is not an event on that event's own subject. */
    @Nullable
    Entry decode(Message message, String epoch, long offset) {
        String subject = message.getSubject();
        if (!subjects.includes(subject)) {
            return null;
        }
        try {
            Event event = EventParser.ACCEPTED.structured(message.getData());
            if (event.tenant().isEmpty()) {
                event = event.with(Map.of(Attributes.TENANT, subjects.tenant(subject)));
            }
            // History is found by subject and live events by attribute; the two must agree.
            if (!subjects.of(event).equals(subject)) {
                throw Rejection.invalid("subject", "Its attributes put it on " + subjects.of(event) + ".");
            }
            return new Entry(epoch, offset, event);
        } catch (Rejection e) {
            count(epoch, offset, subject, e);
            return null;
        }
    }

    synchronized long unreadable() {
        return unreadable;
    }

    /** Many readers may pass one message; it counts once. */
    private synchronized void count(String epoch, long offset, String subject, Rejection why) {
        if (offset > countedThrough || !epoch.equals(countedEpoch)) {
            countedEpoch = epoch;
            countedThrough = offset;
            unreadable++;
            if (unreadable <= 100 || Long.bitCount(unreadable) == 1) {
                LOG.warn(
                        "Skipped the message at offset {} on {}: {}",
                        offset,
                        Rejection.quote(subject),
                        why.getMessage());
            }
        }
    }
}
