package dev.wadi.log.jetstream;

import static dev.wadi.log.jetstream.PullInbox.isDry;

import dev.wadi.event.Json;
import dev.wadi.log.PageFiller;
import dev.wadi.log.Query;
import io.nats.client.Message;
import io.nats.client.NUID;
import io.nats.client.PullRequestOptions;
import io.nats.client.api.AckPolicy;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.support.Status;
import java.io.IOException;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A short-lived consumer that reads one slice forwards, a page at a time. After any failure it must be closed. */
final class Scan implements AutoCloseable {
    private static final int NO_MESSAGE_FOUND = 10037;

    private final EventStream stream;
    private final MessageDecoder decoder;
    private final Query.Slice slice;
    private final String epoch;
    private final @Nullable String filter;
    private final String name;
    private final PullInbox inbox;
    private long received;
    private long through;
    private int pages;

    /** What the latest request may still bring, and how many had come before it. */
    private int owed;

    private long receivedBefore;

    /** It did not fit the last page. */
    private @Nullable Message held;

    Scan(EventStream stream, MessageDecoder decoder, Query query) {
        this.stream = stream;
        this.decoder = decoder;
        this.slice = query.slice();
        this.epoch = query.epoch();
        this.filter = slice.equals(Query.Slice.ALL) ? null : stream.subjects().of(slice);
        this.name = query.reader() + "-" + NUID.nextGlobal();
        this.through = query.from() - 1;
        stream.addPassingConsumer(
                ConsumerConfiguration.builder()
                        .name(name)
                        .ackPolicy(AckPolicy.None)
                        .filterSubject(filter),
                query.from());
        this.inbox = new PullInbox(stream.connection(), stream.name(), name);
    }

    boolean continuesAs(Query query) {
        return through + 1 == query.from() && epoch.equals(query.epoch()) && slice.equals(query.slice());
    }

    /** Every event of the slice up to here has been read. May lie past the query's end. */
    long through() {
        return through;
    }

    void read(Query query, PageFiller page) throws IOException, InterruptedException {
        // Counted too, since a run of messages that are no events would never fill the page.
        for (int count = 0; count < query.maxEvents() && !page.isDone(); count++) {
            Message message = held != null ? held : next(query);
            if (message == null) {
                page.passTo(Math.min(query.until(), nextOnLeader() - 1));
                through = page.through();
                return;
            }
            long offset = message.metaData().streamSequence();
            held = page.offer(offset, message.getData().length, decoder.decode(message, epoch, offset))
                    ? null
                    : message;
            through = page.through();
        }
        // A reader that has come back once will again, and the server can work while this page is sent.
        if (++pages > 1 && owed == 0 && through < query.until()) {
            request(query);
        }
    }

    private void request(Query query) {
        owed = (int) Math.max(1, Math.min(query.maxEvents(), query.until() - through));
        receivedBefore = received;
        inbox.request(PullRequestOptions.noWait(owed).maxBytes(query.maxBytes()));
    }

    /** Null when the consumer has no more. */
    private @Nullable Message next(Query query) throws IOException, InterruptedException {
        while (true) {
            if (owed == 0) {
                request(query);
            }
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
    private long nextOnLeader() throws IOException, InterruptedException {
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
