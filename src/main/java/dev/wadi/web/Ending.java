package dev.wadi.web;

import dev.wadi.event.Rejection;

/** Why the gateway ends a connection: a WebSocket close code, and whether the client should come back as it is. */
public record Ending(int code, String reason, boolean reconnect) {
    public static final Ending COMPLETE = new Ending(1000, "The replay is complete.", false);
    public static final Ending STOPPING = new Ending(1012, "The gateway is stopping. Reconnect and resume.", true);
    public static final Ending STALLED = new Ending(4408, "The client stopped reading. Reconnect and resume.", true);
    public static final Ending EXPIRED = new Ending(4401, "The token expired. Reconnect with a new one.", true);

    /** The close code is 4000 and the HTTP status. */
    public static Ending of(Throwable failure) {
        Rejection rejection = Problems.explain(failure);
        return new Ending(
                rejection.reason().closeCode(),
                rejection.getMessage(),
                rejection.reason().retryable());
    }

    /** For protocols that have no place for a code but in the text. */
    public String text() {
        return code + ": " + reason;
    }
}
