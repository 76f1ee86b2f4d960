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

    /** The first request, which shows how large the messages are. */
    private static final int SAMPLE = 128;

    /** Sizes vary, and what a request leaves unsent has to be asked for again. */
    private static final double FILL = 0.9;

    private final EventStream stream;
    private final @Nullable String filter;
    private final String name;
    private final PullInbox inbox;
    private long received;
    private long receivedBytes;
    private long marked;

    /** What the open requests may still bring. */
    private int owed;

    private long owedBytes;

    /** Requests may overlap only while each says what it left unsent, or messages could pile up uncounted. */
    private boolean overlaps;

    private long receivedBefore;

    /** What the last message said was still to come. */
    private long pending = Long.MAX_VALUE;

    /** The server's count is believed once: were it stuck at 0, each further message would end a page. */
    private boolean foresawEnd;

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
        // The server refuses a request for more than it has, with a status that overtakes the messages on their way.
        long useful = Math.min(left, pending);
        if (owed < useful && (owed == 0 || (overlaps && owedBytes <= (PAGES_AHEAD - 1L) * maxBytes))) {
            ask((int) Math.min(fitting(count, maxBytes), useful - owed), maxBytes);
        }
    }

    /** The server counts a request's messages as spoken for, so one for more than fit its bytes would keep the next out. */
    private int fitting(int count, int maxBytes) {
        double fit = received == 0 ? SAMPLE : FILL * maxBytes * received / receivedBytes;
        return (int) Math.max(1, Math.min(count, fit));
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

    /** Null when the consumer seems to have no more, which only {@link #nextOnLeader} can confirm. */
    @Nullable
    Message next(int count, int maxBytes) throws IOException, InterruptedException {
        if (pending == 0) {
            pending = Long.MAX_VALUE;
            foresawEnd = true;
            return null;
        }
        while (true) {
            if (owed == 0) {
                ask(fitting(count, maxBytes), maxBytes);
            }
            Message message = inbox.next(NatsAddress.REQUEST_TIMEOUT);
            if (message == null) {
                throw new IOException("the consumer " + name + " did not answer");
            }
            if (!message.isStatusMessage()) {
                if (Sequences.ofConsumer(message) != ++received) {
                    throw new IOException("a message of the consumer " + name + " was lost on the way");
                }
                pending = foresawEnd ? Long.MAX_VALUE : Sequences.pending(message);
                receivedBytes += message.consumeByteCount();
                subtract(1, message.consumeByteCount());
                return message;
            }
            if (!settle(message)) {
                return null;
            }
        }
    }

    /** Marks what has arrived so far, taken or not. */
    void mark() {
        marked = inbox.arrived();
    }

    /** Whether the last message had arrived at the last {@link #mark}. */
    boolean isWithinMark() {
        return inbox.taken() <= marked;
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
        stream.discardConsumer(name);
    }
}
