package dev.wadi.log;

import dev.wadi.event.Event;
import org.jspecify.annotations.Nullable;

/**
 * A request for the events of a slice from offset {@code from} to {@code until}, inclusive.
 *
 * @param until an offset that the log is known to have reached in this epoch
 * @param maxBytes a page passes it only to hold one event
 * @param reader names the reader on the server, for operators
 */
public record Query(Slice slice, String epoch, long from, long until, int maxEvents, int maxBytes, String reader) {
    /** The part of the log that a back end can pick out cheaply. Null stands for any. */
    public record Slice(
            @Nullable String tenant,
            @Nullable String type,
            @Nullable String resource) {
        public static final Slice ALL = new Slice(null, null, null);

        public boolean holds(Event event) {
            return (tenant == null || tenant.equals(event.tenant()))
                    && (type == null || type.equals(event.type()))
                    && (resource == null || resource.equals(event.resource()));
        }
    }
}
