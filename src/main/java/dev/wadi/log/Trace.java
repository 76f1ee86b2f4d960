package dev.wadi.log;

import java.util.Map;
import java.util.function.Function;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A W3C trace context that is safe to put in a message's headers. */
public record Trace(String parent, @Nullable String state) {
    public static final String PARENT = "traceparent";
    public static final String STATE = "tracestate";

    private static final Pattern VALID_PARENT =
            Pattern.compile("(?!ff)[0-9a-f]{2}-(?!0{32})[0-9a-f]{32}-(?!0{16})[0-9a-f]{16}-[0-9a-f]{2}");

    /** nats-server finds its own headers by searching all of the header text, so no value may hold their prefix. */
    private static final Pattern VALID_STATE = Pattern.compile("(?!.*Nats-)(?=.*=)[ -~]{3,512}");

    /** From headers or attributes, by their names. */
    public static @Nullable Trace in(Function<String, @Nullable String> values) {
        String parent = values.apply(PARENT);
        return parent == null ? null : of(parent, values.apply(STATE));
    }

    public Map<String, String> headers() {
        return state == null ? Map.of(PARENT, parent) : Map.of(PARENT, parent, STATE, state);
    }

    /** As the W3C asks, what is malformed is left out and fails nothing. */
    public static @Nullable Trace of(@Nullable String parent, @Nullable String state) {
        if (parent == null || !VALID_PARENT.matcher(parent).matches()) {
            return null;
        }
        return new Trace(parent, state != null && VALID_STATE.matcher(state).matches() ? state : null);
    }
}
