package dev.wadi.log.jetstream;

import dev.wadi.event.Attributes;
import dev.wadi.event.Data;
import dev.wadi.event.Event;
import dev.wadi.event.EventParser;
import dev.wadi.event.MediaType;
import dev.wadi.event.Rejection;
import dev.wadi.log.Entry;
import dev.wadi.log.EntryDecoder;
import dev.wadi.log.Subjects;
import io.nats.client.Message;
import io.nats.client.impl.Headers;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** From stored messages to events. */
final class MessageDecoder {
    private static final Logger LOG = LoggerFactory.getLogger(MessageDecoder.class);

    private final Subjects subjects;
    private final EntryDecoder decoder;

    MessageDecoder(Subjects subjects) {
        this.subjects = subjects;
        this.decoder = new EntryDecoder(subjects);
    }

    /** Null for a message of another environment, and for one that is not an event on that event's own subject. */
    @Nullable
    Entry decode(Message message, String epoch, long offset) {
        return decode(message, epoch, offset, false);
    }

    @Nullable
    Entry decode(Message message, String epoch, long offset, boolean headersOnly) {
        return subjects.includes(message.getSubject())
                ? decoder.decode(stored(message, epoch, offset), headersOnly)
                : null;
    }

    /** For a further stream, which may hold anything. What is not an event becomes the data of one. */
    Entry decodeAny(Message message, String epoch, long offset, boolean headersOnly) {
        Entry.Headers headers = headers(message.getHeaders());
        try {
            return subjects.includes(message.getSubject())
                    ? decoder.read(stored(message, epoch, offset), headersOnly)
                    : Entry.of(epoch, offset, EventParser.ACCEPTED.structured(message.getData()), headers);
        } catch (Rejection notAnEvent) {
            Map<String, Object> attributes = Entry.standIn(epoch, offset, "nats.message");
            attributes.put(Attributes.SUBJECT, message.getSubject());
            return Entry.of(epoch, offset, wrap(attributes, message.getData()), headers);
        }
    }

    private static EntryDecoder.Stored stored(Message message, String epoch, long offset) {
        Entry.Headers headers = headers(message.getHeaders());
        String identity = headers.get(Ack.IDENTITY_HEADER);
        boolean own = identity != null && identity.startsWith(Ack.OWN_MARK);
        return new EntryDecoder.Stored(epoch, offset, message.getSubject(), message.getData(), own, headers);
    }

    private static Event wrap(Map<String, Object> attributes, byte[] body) {
        for (String contentType : List.of(MediaType.JSON, "text/plain")) {
            try {
                attributes.put(Attributes.DATACONTENTTYPE, contentType);
                return Event.of(attributes, Data.ofBody(body, contentType, EventParser.ACCEPTED));
            } catch (Rejection e) {
                LOG.trace("The body is not {}", contentType);
            }
        }
        attributes.put(Attributes.DATACONTENTTYPE, "application/octet-stream");
        return Event.of(attributes, Data.ofBytes(body));
    }

    static Entry.Headers headers(@Nullable Headers headers) {
        return name -> headers == null ? null : headers.getFirst(name);
    }

    long unreadable() {
        return decoder.unreadable();
    }
}
