package dev.wadi.bus;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/**
 * Carries each message, at most once, to every node that listens at that moment, the sender included. Safe for any
 * thread. After an outage it listens again by itself.
 */
public interface Bus extends AutoCloseable {
    /** The payload is shared: do not change it. */
    @SuppressWarnings("ArrayRecordComponent") // Never compared.
    record Message(String channel, byte[] payload) {}

    record State(boolean up, String message) {}

    /**
     * Takes the messages of all channels that start with the prefix, which ends with a dot. Call it once. It may wait a
     * few seconds for the server, and does not fail without one. The receiver must not block.
     */
    void listen(String prefix, Consumer<Message> receiver);

    /** Sends in order and never blocks. The future fails if the messages are known not to have all gone out. */
    CompletableFuture<?> send(List<Message> messages);

    /** The largest payload, in bytes. */
    default long maxPayload() {
        return Long.MAX_VALUE;
    }

    /** As last seen; asks nothing. */
    State state();

    @Override
    void close();
}
