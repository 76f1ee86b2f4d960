package dev.wadi.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A valid, immutable CloudEvent. Each attribute is a String, an Integer or a Boolean. */
public final class Event {
    private final AttributeMap attributes;
    private final @Nullable Data data;

    private Event(AttributeMap attributes, @Nullable Data data) {
        this.attributes = attributes;
        this.data = data;
    }

    /**
     * Takes the map over; the caller must not change it afterwards.
     *
     * @throws Rejection if the attributes break a rule
     */
    public static Event of(Map<String, Object> attributes, @Nullable Data data) {
        AttributeMap own = AttributeMap.of(attributes);
        Attributes.check(own);
        return new Event(own, data);
    }

    /** A copy with extension attributes set. A null value removes its attribute. */
    public Event with(Map<String, ? extends @Nullable Object> extensions) {
        AttributeMap changed = new AttributeMap(attributes);
        extensions.forEach((name, value) -> {
            if (value == null) {
                changed.remove(name);
            } else {
                Attributes.check(name, value);
                changed.put(name, value);
            }
        });
        return new Event(changed, data);
    }

    public Map<String, Object> attributes() {
        return Collections.unmodifiableMap(attributes);
    }

    public @Nullable Data data() {
        return data;
    }

    /** An attribute in its canonical string form. */
    public @Nullable String get(String name) {
        Object value = attributes.get(name);
        return value == null ? null : value.toString();
    }

    public String id() {
        return orEmpty(Attributes.ID);
    }

    public String source() {
        return orEmpty(Attributes.SOURCE);
    }

    public String type() {
        return orEmpty(Attributes.TYPE);
    }

    /** Empty until the event is stamped. */
    public String tenant() {
        return orEmpty(Attributes.TENANT);
    }

    /** Empty for no resource. */
    public String resource() {
        return orEmpty(Attributes.RESOURCE);
    }

    /** Empty for no operation. */
    public String operation() {
        return orEmpty(Attributes.OPERATION);
    }

    public boolean isTransient() {
        return Boolean.parseBoolean(get(Attributes.TRANSIENT));
    }

    /** The structured form, in UTF-8 and on one line. */
    public byte[] toJson() {
        StringBuilder head = new StringBuilder(320);
        for (int i = 0; i < attributes.size(); i++) {
            head.append(i == 0 ? "{\"" : ",\"").append(attributes.name(i));
            if (attributes.value(i) instanceof String text) {
                Json.escape(text, head.append("\":\"")).append('"');
            } else {
                head.append("\":").append(attributes.value(i));
            }
        }
        if (data == null) {
            return head.append('}').toString().getBytes(UTF_8);
        }
        byte[] start = head.append(",\"")
                .append(data.member())
                .append("\":")
                .toString()
                .getBytes(UTF_8);
        byte[] json = Arrays.copyOf(start, start.length + data.json().length + 1);
        System.arraycopy(data.json(), 0, json, start.length, data.json().length);
        json[json.length - 1] = '}';
        return json;
    }

    @Override
    public String toString() {
        return new String(toJson(), UTF_8);
    }

    private String orEmpty(String name) {
        return Objects.requireNonNullElse(get(name), "");
    }
}
