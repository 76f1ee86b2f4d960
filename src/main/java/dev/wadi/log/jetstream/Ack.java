package dev.wadi.log.jetstream;

import dev.wadi.log.Outgoing;

/** The stream's answer to a publish. A cluster can call one a duplicate with offset 0, which confirms nothing. */
record Ack(long offset, boolean duplicate) {
    static final String IDENTITY_HEADER = "Nats-Msg-Id";

    /** Begins each identity that Wadi writes, and tells its readers that the message needs no check. A stored format. */
    static final String OWN_MARK = "w1-";

    static String identity(Outgoing event) {
        return OWN_MARK + event.identity();
    }
}
