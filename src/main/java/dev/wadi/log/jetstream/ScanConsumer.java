package dev.wadi.log.jetstream;

import static dev.wadi.log.jetstream.PullInbox.isDry;
import static io.nats.client.support.NatsJetStreamConstants.NATS_PENDING_BYTES;
import static io.nats.client.support.NatsJetStreamConstants.NATS_PENDING_MESSAGES;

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
    private static final int NO_BYTE_LIMIT = 0;

    /** With two, the cores stood idle for a seventh of a replay of 2 KB events. */
    private static final int PAGES_AHEAD = 4;

    private final EventStream stream;
    private final @Nullable String filter;
    private final String name;
    private final PullInbox inbox;
    private long received;

    /** What the open requests may still bring. */
    private int owed;

    private long owedBytes;

    /** Requests may overlap only while each says what it left unsent, or messages could pile up uncounted. */
    private boolean overlaps;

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
        this.overlaps = stream.connection().getServerInfo().isSameOrNewerThanVersion("2.10.0");
    }

    /**
     * Keeps up to {@link #PAGES_AHEAD} pages asked for, so that the server does not idle between requests.
     *
     * @param left the most messages that can still be of use
     */
    void askAhead(int count, int maxBytes, long left) {
        if (owed <= (overlaps ? (PAGES_AHEAD - 1) * count : 0) && owed < left) {
            ask((int) Math.min(count, left - owed), maxBytes);
        }
    }

    private void ask(int count, int maxBytes) {
        PullRequestOptions.Builder pull = PullRequestOptions.noWait(count).maxBytes(maxBytes);
        if (owed == 0) {
            owedBytes = 0;
            inbox.request(pull);
        } else {
            inbox.requestMore(pull);
        }
        owed += count;
        owedBytes += maxBytes;
        receivedBefore = received;
    }

    /** Null when the consumer has no more. */
    @Nullable
    Message next(int count, int maxBytes) throws IOException, InterruptedException {
        while (true) {
            if (owed == 0) {
                ask(count, maxBytes);
            }
            Message message = inbox.next(NatsAddress.REQUEST_TIMEOUT);
            if (message == null) {
                throw new IOException("the consumer " + name + " did not answer");
            }
            if (!message.isStatusMessage()) {
                if (Sequences.ofConsumer(message) != ++received) {
                    throw new IOException("a message of the consumer " + name + " was lost on the way");
                }
                subtract(1, message.consumeByteCount());
                return message;
            }
            if (!settle(message)) {
                return null;
            }
        }
    }

    /** Settles a request that has ended. False if it did so for want of messages. */
    private boolean settle(Message end) throws IOException {
        Status status = end.getStatus();
        boolean full = Status.MESSAGE_SIZE_EXCEEDS_MAX_BYTES.equals(status.getMessage());
        boolean dry = isDry(status);
        if (!full && !dry && !Status.BATCH_COMPLETED.equals(status.getMessage())) {
            throw new IOException(status.getMessageWithCode());
        }
        overlaps &= !dry;
        if (overlaps) {
            subtract(unsent(end, NATS_PENDING_MESSAGES), unsent(end, NATS_PENDING_BYTES));
        } else {
            owed = 0;
        }
        if (full && owed == 0 && received == receivedBefore) {
            // The next message alone is larger than a page.
            ask(1, NO_BYTE_LIMIT);
        }
        return !dry;
    }

    /** A request whose bytes are used up exactly ends without a status. */
    private void subtract(int messages, long bytes) {
        owedBytes -= bytes;
        owed = owedBytes > 0 ? Math.max(0, owed - messages) : 0;
    }

    private static int unsent(Message end, String header) {
        String number = MessageDecoder.headers(end.getHeaders()).get(header);
        return number == null ? 0 : Integer.parseInt(number);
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

    @Override
    public void close() {
        inbox.close();
        stream.deleteConsumer(name);
    }
}
