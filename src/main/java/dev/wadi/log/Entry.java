package dev.wadi.log;

import dev.wadi.event.Attributes;
import dev.wadi.event.Event;
import dev.wadi.event.WrittenEvent;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** An event at its place in the log. The event has {@code offset} and {@code epoch} among its attributes. */
public record Entry(String epoch, long offset, Event event, Headers headers) {
    /** What was stored beside the event. Nothing is read until it is asked for. */
    public interface Headers {
        String OBSERVED = "Observed-Last-Subject-Sequence";

        /** Those that are passed on to routes and kept with dead letters. */
        List<String> NAMES = List.of(Trace.PARENT, Trace.STATE, OBSERVED);

        @Nullable
        String get(String name);
    }

    /** Stamps the event, in place of any offset and epoch that it has. */
    public static Entry of(String epoch, long offset, Event event, Headers headers) {
        return new Entry(epoch, offset, WrittenEvent.of(unstamped(event)).at(epoch, offset), headers);
    }

    public static Event unstamped(Event event) {
        Map<String, @Nullable String> none = new HashMap<>();
        none.put(Attributes.OFFSET, null);
        none.put(Attributes.EPOCH, null);
        return event.with(none);
    }

    /** What a reader of headers alone gets: the three values of the subject, and a stand-in for id and source. */
    public static Entry outline(
            String epoch, long offset, String tenant, String type, String resource, Headers headers) {
        Map<String, Object> attributes = standIn(epoch, offset, type);
        attributes.put(Attributes.TENANT, tenant);
        attributes.put(Attributes.RESOURCE, resource);
        attributes.values().removeIf(""::equals);
        return of(epoch, offset, Event.of(attributes, null), headers);
    }

    /** The required attributes, for a message that does not supply its own. */
    public static Map<String, Object> standIn(String epoch, long offset, String type) {
        Map<String, Object> attributes = new LinkedHashMap<>();
        attributes.put(Attributes.SPECVERSION, Attributes.VERSION);
        attributes.put(Attributes.ID, id(epoch, offset));
        attributes.put(Attributes.SOURCE, "/wadi");
        attributes.put(Attributes.TYPE, type);
        return attributes;
    }

    /** Names this place, in letters, digits, '_' and '-'. */
    public String id() {
        return id(epoch, offset);
    }

    private static String id(String epoch, long offset) {
        return Subjects.escape(epoch) + "-" + offset;
    }
}
