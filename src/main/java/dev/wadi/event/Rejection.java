package dev.wadi.event;

import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A request that Wadi will not carry out. The message names the cause and the cure, and is safe to show the caller. */
public final class Rejection extends RuntimeException {
    /** The detail that holds the seconds to wait before a retry, if they are known. */
    public static final String RETRY_AFTER = "retryAfter";

    private static final int QUOTE_LIMIT = 80;

    /** The catalogue of failures, with the HTTP status and WebSocket close code of each. */
    public enum Reason {
        INVALID(400, "Invalid request"),
        UNAUTHENTICATED(401, "Not authenticated"),
        FORBIDDEN(403, "Not allowed"),
        NOT_FOUND(404, "Not found"),
        WRONG_METHOD(405, "Method not allowed"),
        NOT_ACCEPTABLE(406, "Not acceptable"),
        TOO_SLOW(408, "Too slow"),
        CONFLICT(409, "Conflict"),
        TOO_LARGE(413, "Too large"),
        WRONG_TYPE(415, "Unsupported media type"),
        OVERLOADED(429, "Too many requests"),
        FAILED(500, "Internal error"),
        UNSUPPORTED(501, "Not supported"),
        /** For a publish: the outcome is unknown, and a retry with the same identity is safe. */
        UNAVAILABLE(503, "Unavailable");

        private final int status;
        private final String title;

        Reason(int status, String title) {
            this.status = status;
            this.title = title;
        }

        public int status() {
            return status;
        }

        public String title() {
            return title;
        }

        public int closeCode() {
            return 4000 + status;
        }

        /** Whether the same request may succeed later. */
        public boolean retryable() {
            return this == OVERLOADED || this == UNAVAILABLE;
        }
    }

    private final Reason reason;
    private final transient Map<String, String> details;

    public Rejection(Reason reason, String message) {
        this(reason, message, Map.of());
    }

    /** The details become further members of the problem JSON. */
    public Rejection(Reason reason, String message, Map<String, String> details) {
        super(message, null, false, false);
        this.reason = reason;
        this.details = details;
    }

    public static Rejection invalid(String field, String message) {
        return new Rejection(Reason.INVALID, message, Map.of("field", field));
    }

    /** The rejection among a failure's causes, if there is one. */
    public static @Nullable Rejection in(Throwable failure) {
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof Rejection rejection) {
                return rejection;
            }
        }
        return null;
    }

    /** A caller's text as it may stand in a message: quoted, cut short and free of control characters. */
    public static String quote(Object value) {
        String text = value.toString();
        StringBuilder quoted = new StringBuilder("'");
        text.codePoints()
                .limit(QUOTE_LIMIT)
                .map(c -> Character.isISOControl(c) || Character.getType(c) == Character.SURROGATE ? '?' : c)
                .forEach(quoted::appendCodePoint);
        return quoted.append(text.codePointCount(0, text.length()) > QUOTE_LIMIT ? "...'" : "'")
                .toString();
    }

    /** The same rejection, said of one event of a batch. */
    public Rejection atIndex(int index) {
        return new Rejection(reason, "Event at index " + index + " of the batch: " + getMessage(), details);
    }

    public Reason reason() {
        return reason;
    }

    public Map<String, String> details() {
        return details;
    }

    @Override
    public String getMessage() {
        return String.valueOf(super.getMessage());
    }
}
