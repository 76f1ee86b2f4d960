package dev.wadi.subscribe;

import dev.wadi.event.Event;
import dev.wadi.event.WrittenEvent;
import dev.wadi.log.Entry;
import dev.wadi.log.Trace;
import java.util.Map;
import java.util.concurrent.atomic.AtomicLong;

/** An event as subscribers get it: written out once, with little else kept beside the bytes. */
public final class Rendered {
    private static final int OVERHEAD_BYTES = 300;
    private static final AtomicLong SERIALS = new AtomicLong();

    final long serial = SERIALS.getAndIncrement();
    final WrittenEvent event;

    private final String epoch;
    private final long offset;

    private Rendered(Event event, String epoch, long offset) {
        this.event = WrittenEvent.of(event);
        this.epoch = epoch;
        this.offset = offset;
    }

    /** Subscribers see no headers, so a stored trace becomes attributes, unless the event has its own. */
    static Rendered stored(Entry entry) {
        Event event = entry.event();
        Trace trace = Trace.in(entry.headers()::get);
        if (trace != null && event.get(Trace.PARENT) == null) {
            event = event.with(Map.of(Trace.PARENT, trace.parent()));
            event = trace.state() == null ? event : event.with(Map.of(Trace.STATE, trace.state()));
        }
        return new Rendered(event, entry.epoch(), entry.offset());
    }

    static Rendered passing(Event event) {
        return new Rendered(event, "", 0);
    }

    public boolean isTransient() {
        return offset == 0;
    }

    public String epoch() {
        return epoch;
    }

    public long offset() {
        return offset;
    }

    /** Valid UTF-8 on one line. Shared: do not change it. */
    public byte[] json() {
        return event.toJson();
    }

    int weight() {
        return json().length + OVERHEAD_BYTES;
    }

    Map<String, Object> attributes() {
        return event.attributes();
    }
}
