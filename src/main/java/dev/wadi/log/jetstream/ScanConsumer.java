package dev.wadi.log.jetstream;

import static dev.wadi.log.jetstream.PullInbox.isDry;

import dev.wadi.event.Json;
import io.nats.client.Message;
import io.nats.client.NUID;
import io.nats.client.PullRequestOptions;
import io.nats.client.api.AckPolicy;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.support.Status;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A short-lived consumer without acks, which notices a lost message. After any failure it must be closed. */
final class ScanConsumer implements AutoCloseable {
    private static final int NO_MESSAGE_FOUND = 10037;

    private final EventStream stream;
    private final @Nullable String filter;
    private final String name;
    private final PullInbox inbox;
    private long received;

    /** What the latest request may still bring. */
    private int owed;

    private long receivedBefore;

    ScanConsumer(EventStream stream, String reader, @Nullable String filter, long from) {
        this.stream = stream;
        this.filter = filter;
        this.name = reader + "-" + NUID.nextGlobal();
        stream.addPassingConsumer(
                ConsumerConfiguration.builder()
                        .name(name)
                        .ackPolicy(AckPolicy.None)
                        .filterSubject(filter),
                from);
        this.inbox = new PullInbox(stream.connection(), stream.name(), name);
    }

    /** Makes a request, unless one is open. */
    void askAhead(int count, int maxBytes) {
        if (owed == 0) {
            owed = count;
            receivedBefore = received;
            inbox.request(PullRequestOptions.noWait(count).maxBytes(maxBytes));
        }
    }

    /** Null when the consumer has no more. */
    @Nullable
    Message next(int count, int maxBytes) throws IOException, InterruptedException {
        while (true) {
            askAhead(count, maxBytes);
            Message message = inbox.next(NatsAddress.REQUEST_TIMEOUT);
            if (message == null) {
                throw new IOException("the consumer " + name + " did not answer");
            }
            if (!message.isStatusMessage()) {
                if (message.metaData().consumerSequence() != ++received) {
                    throw new IOException("a message of the consumer " + name + " was lost on the way");
                }
                owed--;
                return message;
            }
            Status status = message.getStatus();
            owed = 0;
            if (isDry(status)) {
                return null;
            }
            if (!isFull(status)) {
                throw new IOException(status.getMessageWithCode());
            }
            if (received == receivedBefore) {
                owed = 1;
                inbox.request(PullRequestOptions.noWait(1));
            }
        }
    }

    /** The consumer may sit on a replica that lags, so only the leader can say that nothing more matches. */
    long nextOnLeader(long through) throws IOException, InterruptedException {
        Message reply = stream.connection()
                .request(
                        "$JS.API.STREAM.MSG.GET." + stream.name(),
                        Json.bytes(Map.of("seq", through + 1, "next_by_subj", filter == null ? ">" : filter)),
                        NatsAddress.REQUEST_TIMEOUT);
        if (reply == null) {
            throw new IOException("the stream's leader did not answer");
        }
        var answer = Json.MAPPER.readTree(reply.getData());
        if (answer.at("/error/err_code").asInt() == NO_MESSAGE_FOUND) {
            return Long.MAX_VALUE;
        }
        if (answer.has("error")) {
            throw new IOException(answer.at("/error/description").asText());
        }
        return answer.at("/message/seq").asLong();
    }

    private static boolean isFull(Status status) {
        return Status.MESSAGE_SIZE_EXCEEDS_MAX_BYTES.equals(status.getMessage());
    }

    @Override
    public void close() {
        inbox.close();
        stream.deleteConsumer(name);
    }
}
