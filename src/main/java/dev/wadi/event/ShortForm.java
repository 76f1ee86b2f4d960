package dev.wadi.event;

import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import java.util.UUID;
import org.jspecify.annotations.Nullable;

/** Completes an event of which a person or a route gave little more than type and source. */
public final class ShortForm {
    private ShortForm() {}

    /** Takes the map over, as {@link Event#of} does. */
    public static Event complete(Map<String, Object> given, @Nullable Data data) {
        AttributeMap attributes = AttributeMap.of(given);
        attributes.removeValue("");
        attributes.putIfAbsent(Attributes.SPECVERSION, Attributes.VERSION);
        attributes.compute(Attributes.ID, (name, id) -> (id == null ? UUID.randomUUID() : id).toString());
        attributes.compute(
                Attributes.TIME,
                (name, time) -> time == null
                        ? Instant.now().truncatedTo(ChronoUnit.MILLIS).toString()
                        : Timestamps.respell(time.toString()));
        return Event.of(attributes, data);
    }
}
