package dev.wadi.log.jetstream;

import dev.wadi.log.Pull;
import io.nats.client.Connection;
import io.nats.client.Message;
import io.nats.client.PullRequestOptions;
import io.nats.client.support.Status;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/** Reads one consumer on the server, a request at a time, and starts afresh whenever it stops answering. */
final class MessagePull implements Pull {
    private static final long BATCH_BYTES = 8 << 20;
    private static final Duration EXPIRY = Duration.ofSeconds(1);
    private static final long SILENCE_NANOS = Duration.ofSeconds(3).toNanos();

    /** What differs between the kinds of consumer. */
    interface Source {
        /** Before the first request, and again after each failure. */
        default void prepare() {}

        /** Null to ack the message and pass over it. */
        @Nullable
        Delivery deliver(Message message);

        /** Whether to read in {@link Bursts}. */
        default boolean gathers() {
            return false;
        }

        /** At the end of each burst. */
        default void sendAcks() {}

        default void close() {}
    }

    private final Bursts bursts = new Bursts();
    private final Connection connection;
    private final String stream;
    private final String name;
    private final Source source;
    private @Nullable PullInbox inbox;
    private int owed;
    private long owedBytes;
    private long asked;

    MessagePull(EventStream stream, String name, Source source) {
        this.connection = stream.connection();
        this.stream = stream.name();
        this.name = name;
        this.source = source;
    }

    @Override
    public @Nullable Delivery next(int room, Duration wait) throws InterruptedException {
        try {
            // A run of messages to pass over must not keep the caller for longer than one request.
            for (Message message = receive(room, wait); message != null; message = receive(0, wait)) {
                Delivery delivery = source.deliver(message);
                if (delivery != null) {
                    return delivery;
                }
                message.ack();
            }
            return null;
        } catch (IllegalStateException disconnected) {
            abandon();
            throw EventStream.unavailable(disconnected);
        }
    }

    /** A replicated consumer sends a message once its peers know of it, so a request's status may overtake its messages. */
    private @Nullable Message receive(int room, Duration wait) throws InterruptedException {
        while (inbox != null || room > 0) {
            PullInbox current = inbox == null ? open() : inbox;
            if (owed == 0 && room > 0) {
                if (source.gathers()) {
                    source.sendAcks();
                    bursts.pace(room);
                }
                owed = room;
                owedBytes = BATCH_BYTES + connection.getMaxPayload();
                asked = System.nanoTime();
                current.request(PullRequestOptions.builder(room)
                        .maxBytes(owedBytes)
                        // With an expiry, this ends the request as soon as it has caught up.
                        .noWait(source.gathers())
                        .expiresIn(EXPIRY));
            }
            Message message = current.next(owed == 0 ? Duration.ZERO : wait);
            if (message == null) {
                if (owed > 0 && System.nanoTime() - asked > SILENCE_NANOS) {
                    abandon();
                }
                return null;
            }
            if (!message.isStatusMessage()) {
                // A request whose bytes are used up exactly ends without a status.
                owedBytes -= message.consumeByteCount();
                owed = owedBytes > 0 ? Math.max(0, owed - 1) : 0;
                bursts.count();
                return message;
            }
            Status status = message.getStatus();
            if (PullInbox.isDry(status)) {
                owed = 0;
                return null;
            }
            if (Status.MESSAGE_SIZE_EXCEEDS_MAX_BYTES.equals(status.getMessage())) {
                owed = 0;
            } else if (!Status.BATCH_COMPLETED.equals(status.getMessage())) {
                throw new IllegalStateException("the consumer " + name + " answered " + status.getMessageWithCode());
            }
        }
        return null;
    }

    private PullInbox open() {
        source.prepare();
        inbox = new PullInbox(connection, stream, name);
        return inbox;
    }

    private void abandon() {
        owed = 0;
        if (inbox != null) {
            inbox.close();
            inbox = null;
        }
    }

    @Override
    public void close() {
        if (inbox != null) {
            inbox.handBack();
        }
        abandon();
        source.close();
    }
}
