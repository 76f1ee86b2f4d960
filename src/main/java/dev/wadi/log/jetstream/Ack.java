package dev.wadi.log.jetstream;

/** The stream's answer to a publish. A cluster can call one a duplicate with offset 0, which confirms nothing. */
record Ack(long offset, boolean duplicate) {
    static final String IDENTITY_HEADER = "Nats-Msg-Id";
}
