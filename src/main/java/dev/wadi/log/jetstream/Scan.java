package dev.wadi.log.jetstream;

import static dev.wadi.log.jetstream.PullInbox.isDry;

import dev.wadi.event.Json;
import dev.wadi.log.Entry;
import dev.wadi.log.Query;
import io.nats.client.Message;
import io.nats.client.NUID;
import io.nats.client.PullRequestOptions;
import io.nats.client.api.AckPolicy;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.impl.NatsJetStreamMetaData;
import io.nats.client.support.Status;
import java.io.IOException;
import java.util.List;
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

    void read(Query query, List<Entry> entries) throws IOException, InterruptedException {
        long before = received;
        int count = (int) Math.max(1, Math.min(query.maxEvents(), query.until() - through));
        Status end = pull(PullRequestOptions.noWait(count).maxBytes(query.maxBytes()), count, query, entries);
        if (end != null && isFull(end) && received == before) {
            end = pull(PullRequestOptions.noWait(1), 1, query, entries);
        }
        if (end != null && !isFull(end) && through < query.until()) {
            through = Math.max(through, Math.min(query.until(), nextOnLeader() - 1));
        }
    }

    /** Null if the request was filled, else the status that ended it. */
    private @Nullable Status pull(PullRequestOptions.Builder request, int count, Query query, List<Entry> entries)
            throws IOException, InterruptedException {
        inbox.request(request);
        for (int i = 0; i < count && through < query.until(); i++) {
            Message message = inbox.next(NatsAddress.REQUEST_TIMEOUT);
            if (message == null) {
                throw new IOException("the consumer " + name + " did not answer");
            }
            if (message.isStatusMessage()) {
                Status status = message.getStatus();
                if (isFull(status) || isDry(status)) {
                    return status;
                }
                throw new IOException(status.getMessageWithCode());
            }
            NatsJetStreamMetaData place = message.metaData();
            if (place.consumerSequence() != ++received) {
                throw new IOException("a message of the consumer " + name + " was lost on the way");
            }
            long offset = place.streamSequence();
            if (offset > through) {
                through = offset;
                Entry entry = offset <= query.until() ? decoder.decode(message, epoch, offset) : null;
                if (entry != null && slice.holds(entry.event())) {
                    entries.add(entry);
                }
            }
        }
        return null;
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
