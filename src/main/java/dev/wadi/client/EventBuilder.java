package dev.wadi.client;

import dev.wadi.event.Attributes;
import dev.wadi.event.Data;
import dev.wadi.event.Event;
import dev.wadi.event.EventParser;
import dev.wadi.event.Json;
import dev.wadi.event.MediaType;
import dev.wadi.event.ShortForm;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Makes an event. Its id is fixed here, so publishing the same {@link Event} again is always a safe retry. */
public final class EventBuilder {
    /** The gateway's default depth, less the level of the event itself. */
    static final EventParser DATA = new EventParser(199, 1);

    private final Map<String, Object> attributes = new LinkedHashMap<>();
    private @Nullable Data data;

    /** @param source a URI reference such as {@code /orders} */
    public EventBuilder(String type, String source) {
        attribute(Attributes.TYPE, type).attribute(Attributes.SOURCE, source);
    }

    /** Default: a random UUID. */
    public EventBuilder id(String id) {
        return attribute(Attributes.ID, id);
    }

    public EventBuilder resource(String resource) {
        return attribute(Attributes.RESOURCE, resource);
    }

    /** Events of one tenant, type, resource and operation are stored once, whatever their ids. */
    public EventBuilder operation(String operation) {
        return attribute(Attributes.OPERATION, operation);
    }

    /** The event reaches the gateway's connected subscribers, and is never stored. */
    public EventBuilder asTransient() {
        return attribute(Attributes.TRANSIENT, true);
    }

    /** Any attribute. Integers and booleans keep their type; other values become text. */
    public EventBuilder attribute(String name, Object value) {
        attributes.put(name, SdkEvents.attributeValue(value));
        return this;
    }

    /** Whatever Jackson writes for the value: a record, a map, a list. */
    public EventBuilder data(Object value) {
        return data(Json.bytes(value), MediaType.JSON);
    }

    /** JSON, text or bytes, as the content type says. JSON keeps its spelling. */
    public EventBuilder data(byte[] body, String contentType) {
        data = Data.ofBody(body.clone(), contentType, DATA);
        return attribute(Attributes.DATACONTENTTYPE, contentType);
    }

    /** @throws Rejection if the event breaks a rule */
    public Event build() {
        return ShortForm.complete(new LinkedHashMap<>(attributes), data);
    }
}
