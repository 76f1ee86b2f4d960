package dev.wadi.log;

import dev.wadi.event.Rejection;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A back end's durable consumers. Each event of a consumer goes to one of its readers, new events in offset order, and
 * comes again, without limit, after a nak or an ack wait of silence. When to give up is decided above this seam.
 *
 * <p>Safe for any thread. Every method may block for seconds, and throws an {@code UNAVAILABLE} {@link
 * dev.wadi.event.Rejection} when the server does not answer.
 */
public interface Consumers {
    /**
     * @param stream a further stream, or null for the log
     * @param subject a filter in NATS' own syntax
     * @param slice what the reader wants at most; a back end may deliver more
     * @param discards whether the reader acks, unhandled, some events that are within the subject or else the slice
     * @param maxPending with this many events unsettled among all readers, no new one is delivered
     * @param inactivity the back end may remove a consumer that had no reader for this long; null for never
     */
    record Spec(
            String name,
            @Nullable String stream,
            @Nullable String subject,
            Query.Slice slice,
            boolean discards,
            boolean headersOnly,
            int maxPending,
            Duration ackWait,
            @Nullable Duration inactivity) {
        /** For a back end that has neither further streams nor NATS' filters. */
        public void requireWholeLog() {
            if (stream != null || subject != null) {
                throw new Rejection(Rejection.Reason.UNSUPPORTED, "'stream' and 'subject' need wadi.log=jetstream.");
            }
        }
    }

    /**
     * @param expired the log's limits have removed every offset up to here
     * @param settled no event up to here waits for this consumer any longer
     * @param lag events not yet settled, those being handled included
     */
    record Progress(String epoch, long expired, long settled, long lag) {}

    Bounds bounds(Spec consumer);

    /**
     * Creates the consumer at an offset no further than the end of the log. One that exists keeps its position and takes
     * on the other options. What the back end cannot do is refused with a rejection that is not retryable.
     */
    void declare(Spec consumer, long from);

    /** Null if the consumer does not exist. */
    @Nullable
    Progress progress(Spec consumer);

    /** A new reader. It outlives outages, and goes on when a lost consumer is declared again. */
    Pull pull(Spec consumer);

    /** The offset of the last event before this one with its tenant, type and resource, or 0 if the log has none. */
    long previous(@Nullable String stream, Entry entry);

    /** Does nothing if there is no such consumer. */
    void delete(@Nullable String stream, String name);

    Positions positions();

    DeadLetters deadLetters();
}
