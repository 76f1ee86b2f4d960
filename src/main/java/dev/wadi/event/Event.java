package dev.wadi.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Collections;
import java.util.Map;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** A valid, immutable CloudEvent. Each attribute is a String, an Integer or a Boolean. */
public abstract sealed class Event permits BuiltEvent, WrittenEvent {
    /**
     * Takes the map over; the caller must not change it afterwards.
     *
     * @throws Rejection if the attributes break a rule
     */
    public static Event of(Map<String, Object> attributes, @Nullable Data data) {
        AttributeMap own = AttributeMap.of(attributes);
        Attributes.check(own);
        return new BuiltEvent(own, data);
    }

    /** A copy with extension attributes set. A null value removes its attribute. */
    public Event with(Map<String, ? extends @Nullable Object> extensions) {
        AttributeMap changed = new AttributeMap(map());
        extensions.forEach((name, value) -> {
            if (value == null) {
                changed.remove(name);
            } else {
                Attributes.check(name, value);
                changed.put(name, value);
            }
        });
        return new BuiltEvent(changed, data());
    }

    public Map<String, Object> attributes() {
        return Collections.unmodifiableMap(map());
    }

    abstract AttributeMap map();

    public abstract @Nullable Data data();

    /** An attribute in its canonical string form. */
    public @Nullable String get(String name) {
        Object value = map().get(name);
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

    /** The structured form, in UTF-8, on one line and with the data last. It may be shared: do not change it. */
    public abstract byte[] toJson();

    @Override
    public String toString() {
        return new String(toJson(), UTF_8);
    }

    private String orEmpty(String name) {
        return Objects.requireNonNullElse(get(name), "");
    }
}
