package dev.wadi.log;

import dev.wadi.event.Attributes;
import dev.wadi.event.Event;
import dev.wadi.event.Rejection;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/**
 * Stores an event only if the last offset in a scope is the expected one.
 *
 * @param offset 0 expects that the log holds no event in the scope
 */
public record Condition(long offset, Scope scope) {
    public static final String OFFSET_HEADER = "Expected-Offset";
    public static final String SCOPE_HEADER = "Expected-Scope";

    /** The detail of a {@code CONFLICT} that holds the scope's last offset. */
    public static final String CURRENT_OFFSET = "currentOffset";

    private static final Pattern OFFSET = Pattern.compile("[0-9]{1,18}");

    public enum Scope {
        /** The event's tenant, type and resource. */
        SUBJECT,
        /** The event's tenant and resource, of any type. */
        RESOURCE,
        /** The whole log, of every tenant. */
        STREAM;

        @Override
        public String toString() {
            return name().toLowerCase(Locale.ROOT);
        }
    }

    public Condition {
        if (offset < 0) {
            throw notAnOffset(OFFSET_HEADER, offset);
        }
    }

    /** From the values of the two headers. Null if neither is given. */
    public static @Nullable Condition parse(@Nullable String offset, @Nullable String scope) {
        if (offset == null && scope != null) {
            throw Rejection.invalid(
                    OFFSET_HEADER, SCOPE_HEADER + " guards nothing by itself. Add " + OFFSET_HEADER + ".");
        }
        return offset == null
                ? null
                : new Condition(parseOffset(OFFSET_HEADER, offset), scope == null ? Scope.SUBJECT : parseScope(scope));
    }

    /** One condition cannot guard several events, and no back end could take back those before a refused one. */
    public static void requireAlone(int events) {
        if (events != 1) {
            throw Rejection.invalid(
                    OFFSET_HEADER,
                    OFFSET_HEADER + " guards exactly one event, and this batch has " + events
                            + ". Send them one by one, each expecting the offset of the one before.");
        }
    }

    /** For a writer: the condition of the events that it is to append, if they have one. */
    public static @Nullable Condition of(List<Outgoing> events) {
        for (Outgoing event : events) {
            if (event.condition() != null) {
                requireAlone(events.size());
                return event.condition();
            }
        }
        return null;
    }

    /** For a writer: the refusal of a loser. It tells an offset and nothing of the event there. */
    public Rejection conflict(long current) {
        return new Rejection(
                Rejection.Reason.CONFLICT,
                "The last offset in the scope '" + scope + "' is " + current + ", not " + offset
                        + ". Read what has changed, then publish again expecting " + current + ".",
                Map.of(CURRENT_OFFSET, Long.toString(current)));
    }

    void requireApplicable(Event event) {
        if (event.isTransient()) {
            throw Rejection.invalid(
                    OFFSET_HEADER,
                    "A transient event has no place in the log. Drop " + OFFSET_HEADER + " or 'istransient'.");
        }
        if (scope == Scope.RESOURCE && event.resource().isEmpty()) {
            throw Rejection.invalid(
                    Attributes.RESOURCE, "The scope 'resource' needs a 'resourceid'. Add one, or use another scope.");
        }
    }

    static long parseOffset(String field, String text) {
        if (!OFFSET.matcher(text).matches()) {
            throw notAnOffset(field, text);
        }
        return Long.parseLong(text);
    }

    private static Rejection notAnOffset(String field, Object value) {
        return Rejection.invalid(
                field,
                "'" + field + "' must be an offset such as 42, or 0 for none yet, not " + Rejection.quote(value) + ".");
    }

    private static Scope parseScope(String text) {
        for (Scope scope : Scope.values()) {
            if (scope.name().equalsIgnoreCase(text)) {
                return scope;
            }
        }
        throw Rejection.invalid(
                SCOPE_HEADER,
                SCOPE_HEADER + " must be subject, resource or stream, not " + Rejection.quote(text) + ".");
    }
}
