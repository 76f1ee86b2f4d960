package dev.wadi.log.jetstream;

import io.nats.client.Connection;
import io.nats.client.Message;
import io.nats.client.PullRequestOptions;
import io.nats.client.Subscription;
import io.nats.client.support.Status;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * Pull requests to one consumer, and their answers. Unlike the client library's own readers it shows the server's
 * statuses, by which a caller can tell "no more" from "lost", and it fetches nothing that was not asked for.
 */
final class PullInbox implements AutoCloseable {
    private final Connection connection;
    private final String requests;
    private final String inbox;
    private final Subscription answers;
    private long count;
    private long taken;
    private String current = "";

    PullInbox(Connection connection, String stream, String consumer) {
        this.connection = connection;
        this.requests = "$JS.API.CONSUMER.MSG.NEXT." + stream + "." + consumer;
        this.inbox = connection.createInbox();
        this.answers = connection.subscribe(inbox + ".*");
    }

    void request(PullRequestOptions.Builder pull) {
        current = inbox + "." + ++count;
        requestMore(pull);
    }

    /** Joins the latest request, so that the statuses of both are shown. */
    void requestMore(PullRequestOptions.Builder pull) {
        connection.publish(requests, current, pull.build().serialize());
    }

    /** A stored message, or a status of the latest request; null if neither came in time. */
    @Nullable
    Message next(Duration wait) throws InterruptedException {
        Message message;
        do {
            message = answers.nextMessage(wait.isZero() ? Duration.ofNanos(1) : wait);
            taken += message == null ? 0 : 1;
        } while (message != null && !message.isJetStream() && !isCurrentStatus(message));
        return message;
    }

    /** How many answers have been taken. */
    long taken() {
        return taken;
    }

    /** How many have been taken or are waiting to be. */
    long arrived() {
        return taken + answers.getPendingMessageCount();
    }

    /** Stops the flow, and naks what was on its way, which would otherwise wait out its ack wait. */
    @SuppressWarnings("FutureReturnValueIgnored") // The loop is what completes it.
    void handBack() {
        try {
            answers.drain(Duration.ofSeconds(1));
            while (answers.getPendingMessageCount() > 0) {
                Message message = answers.nextMessage(Duration.ofMillis(1));
                if (message != null) {
                    message.nak();
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (IllegalStateException disconnected) {
            // The server will deliver them again unasked.
        }
    }

    /** Whether a request ended for want of messages. For one that has had some, 2.10 says 408 and 2.15 says 404. */
    static boolean isDry(Status status) {
        return status.getCode() == Status.NOT_FOUND_CODE || status.getCode() == Status.REQUEST_TIMEOUT_CODE;
    }

    private boolean isCurrentStatus(Message message) {
        return message.isStatusMessage() && current.equals(message.getSubject());
    }

    @Override
    public void close() {
        if (answers.isActive() && connection.getStatus() != Connection.Status.CLOSED) {
            try {
                answers.unsubscribe();
            } catch (IllegalStateException drained) {
                // A drain has got there first.
            }
        }
    }
}
