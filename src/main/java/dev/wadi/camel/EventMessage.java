package dev.wadi.camel;

import dev.wadi.event.Attributes;
import dev.wadi.event.Data;
import dev.wadi.event.Event;
import dev.wadi.event.EventParser;
import dev.wadi.event.Json;
import dev.wadi.event.MediaType;
import dev.wadi.event.ShortForm;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.Message;
import org.apache.camel.spi.DataType;
import org.apache.camel.support.DefaultMessage;
import org.jspecify.annotations.Nullable;

/**
 * An event as a route sees it: its attributes are headers and its data is the body. Both are made only when a step looks
 * at them, and data that no step replaced keeps its exact bytes.
 */
public final class EventMessage extends DefaultMessage {
    private final Event event;
    private final @Nullable Consumed consumed;
    private @Nullable Object originalBody;
    private boolean bodySet;

    public EventMessage(CamelContext camel, Event event) {
        this(camel, event, null);
    }

    EventMessage(CamelContext camel, Consumed consumed) {
        this(camel, consumed.entry.event(), consumed);
    }

    private EventMessage(CamelContext camel, Event event, @Nullable Consumed consumed) {
        super(camel);
        this.event = event;
        this.consumed = consumed;
    }

    /** The event that a message now stands for. If no step touched it, the very one that it was made from. */
    @SuppressWarnings("ReferenceEquality") // Comparing the contents would cost what this spares.
    public static Event read(Message message, EventParser parser) {
        if (message instanceof EventMessage own) {
            boolean sameData = !own.bodySet || (own.getBody() != null && own.getBody() == own.originalBody);
            if (sameData && !own.hasPopulatedHeaders()) {
                return own.event;
            }
            Map<String, Object> attributes = EventHeaders.toAttributes(message.getHeaders());
            Data data = sameData ? own.event.data() : data(message, attributes, parser);
            return attributes.containsKey(Attributes.ID) && attributes.containsKey(Attributes.SPECVERSION)
                    ? Event.of(attributes, data)
                    : ShortForm.complete(attributes, data);
        }
        Map<String, Object> attributes = EventHeaders.toAttributes(message.getHeaders());
        return ShortForm.complete(attributes, data(message, attributes, parser));
    }

    /** Text, bytes, files and streams are taken as the content type says; any other object becomes JSON. */
    private static @Nullable Data data(Message message, Map<String, Object> attributes, EventParser parser) {
        Object body = message.getBody();
        String contentType = attributes
                .getOrDefault(Attributes.DATACONTENTTYPE, MediaType.JSON)
                .toString();
        if (body == null) {
            return null;
        }
        if (body instanceof String text && !MediaType.isJson(contentType)) {
            return Data.ofText(text);
        }
        byte[] bytes = raw(message);
        return bytes == null
                ? Data.ofBody(Json.bytes(body), MediaType.JSON, parser)
                : Data.ofBody(bytes, contentType, parser);
    }

    /** The body's own bytes, or else its JSON. */
    static byte[] bytes(Message message) {
        byte[] raw = raw(message);
        return raw != null ? raw : Json.bytes(message.getBody());
    }

    private static byte @Nullable [] raw(Message message) {
        Object body = message.getBody();
        boolean structure =
                body instanceof Map || body instanceof Iterable || body instanceof Number || body instanceof Boolean;
        return structure ? null : message.getBody(byte[].class);
    }

    @Override
    protected @Nullable Object createBody() {
        Data data = event.data();
        if (bodySet || data == null) {
            return null;
        }
        originalBody = data.toBody(event.get(Attributes.DATACONTENTTYPE));
        return originalBody;
    }

    @Override
    public void setBody(@Nullable Object body) {
        bodySet = true;
        super.setBody(body);
    }

    @Override
    public void setBody(Object body, DataType type) {
        bodySet = true;
        super.setBody(body, type);
    }

    @Override
    protected boolean isPopulateHeadersSupported() {
        return true;
    }

    @Override
    protected void populateInitialHeaders(Map<String, Object> headers) {
        EventHeaders.fromAttributes(event.attributes(), headers);
        if (consumed != null) {
            consumed.addHeaders(headers);
        }
    }

    @Override
    public DefaultMessage newInstance() {
        EventMessage copy = new EventMessage(getCamelContext(), event, consumed);
        getBody();
        copy.originalBody = originalBody;
        return copy;
    }
}
