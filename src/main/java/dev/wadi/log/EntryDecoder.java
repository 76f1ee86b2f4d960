package dev.wadi.log;

import dev.wadi.event.Attributes;
import dev.wadi.event.Event;
import dev.wadi.event.EventParser;
import dev.wadi.event.Rejection;
import dev.wadi.event.WrittenEvent;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** From what is stored to events. Other programs can write to a log, so all that Wadi did not write is checked. */
public final class EntryDecoder {
    private static final Logger LOG = LoggerFactory.getLogger(EntryDecoder.class);

    /**
     * A message as a back end holds it.
     *
     * @param own it bears the mark of Wadi's writer, which checked the event and made its subject
     */
    @SuppressWarnings("ArrayRecordComponent") // Never compared, and not worth a copy.
    public record Stored(String epoch, long offset, String subject, byte[] json, boolean own, Entry.Headers headers) {}

    private final Subjects subjects;
    private String countedEpoch = "";
    private long countedThrough;
    private long unreadable;

    public EntryDecoder(Subjects subjects) {
        this.subjects = subjects;
    }

    /** Null, and counted, for a message that is not an event on that event's own subject. */
    public @Nullable Entry decode(Stored message, boolean headersOnly) {
        try {
            return read(message, headersOnly);
        } catch (Rejection e) {
            count(message, e);
            return null;
        }
    }

    /** Throws a {@link Rejection} where {@link #decode} gives null. */
    public Entry read(Stored message, boolean headersOnly) {
        String subject = message.subject();
        if (!subjects.includes(subject)) {
            throw Rejection.invalid("subject", "It has no subject of this environment.");
        }
        if (headersOnly) {
            List<String> values = subjects.values(subject);
            return Entry.outline(
                    message.epoch(), message.offset(), values.get(0), values.get(1), values.get(2), message.headers());
        }
        if (message.own() && isObject(message.json())) {
            List<String> values = subjects.values(subject);
            WrittenEvent event = new WrittenEvent(message.json(), values.get(0), values.get(1), values.get(2));
            return new Entry(
                    message.epoch(), message.offset(), event.at(message.epoch(), message.offset()), message.headers());
        }
        Event event = EventParser.ACCEPTED.structured(message.json());
        if (event.tenant().isEmpty()) {
            event = event.with(Map.of(Attributes.TENANT, subjects.tenant(subject)));
        }
        // History is found by subject and live events by attribute; the two must agree.
        if (!subjects.of(event).equals(subject)) {
            throw Rejection.invalid("subject", "Its attributes put it on " + subjects.of(event) + ".");
        }
        return Entry.of(message.epoch(), message.offset(), event, message.headers());
    }

    private static boolean isObject(byte[] json) {
        return json.length > 2 && json[0] == '{' && json[json.length - 1] == '}';
    }

    public synchronized long unreadable() {
        return unreadable;
    }

    /** Many readers may pass one message; it counts once. */
    private synchronized void count(Stored message, Rejection why) {
        if (message.offset() > countedThrough || !message.epoch().equals(countedEpoch)) {
            countedEpoch = message.epoch();
            countedThrough = message.offset();
            unreadable++;
            if (unreadable <= 100 || Long.bitCount(unreadable) == 1) {
                LOG.warn(
                        "Skipped the message at offset {} on {}: {}",
                        message.offset(),
                        Rejection.quote(message.subject()),
                        why.getMessage());
            }
        }
    }
}
