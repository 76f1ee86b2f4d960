package dev.wadi.log;

import dev.wadi.event.Attributes;
import dev.wadi.event.Event;
import java.util.LinkedHashMap;
import java.util.Map;

/** An event at its place in the log. The event has {@code offset} and {@code epoch} among its attributes. */
public record Entry(String epoch, long offset, Event event) {
    public Entry {
        Map<String, String> stamps = new LinkedHashMap<>(4);
        stamps.put(Attributes.OFFSET, Long.toString(offset));
        stamps.put(Attributes.EPOCH, epoch);
        event = event.with(stamps);
    }
}
