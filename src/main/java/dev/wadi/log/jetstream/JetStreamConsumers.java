package dev.wadi.log.jetstream;

import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import dev.wadi.log.Bounds;
import dev.wadi.log.Consumers;
import dev.wadi.log.DeadLetters;
import dev.wadi.log.Entry;
import dev.wadi.log.Positions;
import dev.wadi.log.Pull;
import dev.wadi.log.Query;
import io.nats.client.JetStreamApiException;
import io.nats.client.Message;
import io.nats.client.api.AckPolicy;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.api.ConsumerInfo;
import io.nats.client.api.DeliverPolicy;
import io.nats.client.api.MessageInfo;
import io.nats.client.api.RetentionPolicy;
import io.nats.client.api.StreamConfiguration;
import java.time.Duration;
import java.util.Objects;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Durable pull consumers, on the log or on a further stream. */
final class JetStreamConsumers implements Consumers {
    private static final Set<Integer> WORK_QUEUE_OVERLAP = Set.of(10099, 10100);

    private final Streams streams;
    private final MessageDecoder decoder;
    private final Positions positions;
    private final DeadLetters deadLetters;

    JetStreamConsumers(Streams streams, MessageDecoder decoder, Ledger ledger) {
        this.streams = streams;
        this.decoder = decoder;
        this.positions = new JetStreamPositions(ledger);
        this.deadLetters = new JetStreamDeadLetters(ledger);
    }

    @Override
    public Bounds bounds(Spec consumer) {
        return streams.get(consumer.stream()).bounds();
    }

    @Override
    public void declare(Spec spec, long from) {
        EventStream stream = streams.get(spec.stream());
        StreamConfiguration shape = stream.configuration();
        boolean workQueue = shape.getRetentionPolicy() == RetentionPolicy.WorkQueue;
        String filter = filter(spec, stream, shape);
        Durable durable = new Durable(stream, spec.name());
        ConsumerInfo existing = durable.find();
        ConsumerConfiguration.Builder config;
        if (existing != null) {
            config = ConsumerConfiguration.builder(requireAlike(existing.getConsumerConfiguration(), filter, spec));
        } else {
            config = durable.describe(filter);
            if (!workQueue) {
                config.deliverPolicy(DeliverPolicy.ByStartSequence).startSequence(from);
            }
        }
        config.ackWait(spec.ackWait())
                .maxDeliver(-1)
                .maxAckPending(spec.maxPending())
                .headersOnly(spec.headersOnly())
                .inactiveThreshold(Objects.requireNonNullElse(spec.inactivity(), Duration.ZERO));
        stream.call(api -> {
            try {
                return durable.put(api, config.build(), existing == null);
            } catch (JetStreamApiException e) {
                // Of nodes that start together, the losers use the winner's.
                if (existing == null && durable.find() != null) {
                    return e;
                }
                throw refusal(e, spec, stream);
            }
        });
    }

    /** A further stream may hold any subjects, so there a slice narrows only where it has to. */
    private static @Nullable String filter(Spec spec, EventStream stream, StreamConfiguration shape) {
        boolean workQueue = shape.getRetentionPolicy() == RetentionPolicy.WorkQueue;
        boolean sliced = spec.subject() == null && !spec.slice().equals(Query.Slice.ALL);
        boolean ownSubjects = spec.stream() != null && !shape.getSubjects().isEmpty();
        if (workQueue && (spec.discards() || (sliced && ownSubjects))) {
            throw Rejection.invalid(
                    "stream",
                    stream.name() + " is a work queue, where the consumer " + spec.name() + " would destroy the events"
                            + " that it passes over. Select by 'subject' alone, or, on a queue that is sourced from the"
                            + " log, by one tenant, one type and one resource at most.");
        }
        return sliced && (spec.stream() == null || workQueue)
                ? stream.subjects().of(spec.slice())
                : spec.subject();
    }

    /** The server would replace the filter without a word. */
    private static ConsumerConfiguration requireAlike(ConsumerConfiguration found, @Nullable String filter, Spec spec) {
        if (!Objects.equals(found.getFilterSubject(), filter)
                || found.hasMultipleFilterSubjects()
                || found.getDeliverSubject() != null
                || found.getAckPolicy() != AckPolicy.Explicit) {
            throw new Rejection(
                    Reason.CONFLICT,
                    "The server has a consumer " + spec.name() + " of another kind, or for other subjects ("
                            + Objects.requireNonNullElse(found.getFilterSubjects(), "all") + "). Use another name.");
        }
        return found;
    }

    private static Rejection refusal(JetStreamApiException e, Spec spec, EventStream stream) {
        if (WORK_QUEUE_OVERLAP.contains(e.getApiErrorCode())) {
            return new Rejection(
                    Reason.CONFLICT,
                    stream.name() + " is a work queue, which gives each event to one consumer, and " + spec.name()
                            + " overlaps with one of " + stream.call(api -> api.getConsumerNames(stream.name()))
                            + ". Use that name to share its work, or select other events.");
        }
        return e.getErrorCode() == 503
                ? EventStream.unavailable(e)
                : new Rejection(
                        Reason.INVALID, "NATS refuses the consumer " + spec.name() + ": " + e.getErrorDescription());
    }

    @Override
    public @Nullable Progress progress(Spec spec) {
        EventStream stream = streams.get(spec.stream());
        Bounds before = stream.bounds();
        ConsumerInfo info = new Durable(stream, spec.name()).findAlive();
        if (info == null) {
            return null;
        }
        ConsumerConfiguration config = info.getConsumerConfiguration();
        String filter = config.getFilterSubject();
        long settled = Math.max(info.getAckFloor().getStreamSequence(), config.getStartSequence() - 1);
        // The ack floor stands still while other subjects fill the stream.
        if (settled < before.last()) {
            MessageInfo next = stream.next(settled + 1, filter == null ? ">" : filter);
            settled = next == null ? before.last() : next.getSeq() - 1;
        }
        Bounds after = stream.bounds();
        if (!after.epoch().equals(before.epoch())) {
            throw new Rejection(Reason.UNAVAILABLE, "The stream " + stream.name() + " is being replaced.");
        }
        // Where acks remove events too, only one that was never delivered has surely expired.
        boolean expired =
                stream.keepsAcked() || (filter == null && info.getDelivered().getStreamSequence() < before.first() - 1);
        return new Progress(
                after.epoch(),
                expired ? after.first() - 1 : 0,
                settled,
                info.getNumPending() + info.getNumAckPending());
    }

    @Override
    public Pull pull(Spec spec) {
        EventStream stream = streams.get(spec.stream());
        return new MessagePull(stream, spec.name(), new MessagePull.Source() {
            private long count;

            @Override
            public void prepare() {
                stream.bounds();
                count = 0;
            }

            @Override
            public Pull.@Nullable Delivery deliver(Message message) {
                // A consumer that counts anew was made anew, perhaps on a new stream with another epoch.
                if (Sequences.ofConsumer(message) <= count) {
                    stream.bounds();
                }
                count = Sequences.ofConsumer(message);
                long offset = Sequences.ofStream(message);
                Entry entry = spec.stream() != null
                        ? decoder.decodeAny(message, stream.epoch(), offset, spec.headersOnly())
                        : decoder.decode(message, stream.epoch(), offset, spec.headersOnly());
                return entry == null ? null : new MessageDelivery(message, entry);
            }
        });
    }

    /** The server searches forwards only, so this bisects, starting from the offset that the publisher saw. */
    @Override
    public long previous(@Nullable String name, Entry entry) {
        EventStream stream = streams.get(name);
        String subject = stream.subjects().of(entry.event());
        String observed = entry.headers().get(Entry.Headers.OBSERVED);
        long guess = observed != null && observed.matches("\\d{1,18}") ? Long.parseLong(observed) : 0;
        long found = 0;
        long noneFrom = entry.offset();
        for (int step = 0; found + 1 < noneFrom; step++) {
            long probe = step == 0 && guess > 0 && guess < noneFrom
                    ? guess
                    : step <= 1 ? found + 1 : (found + 1 + noneFrom) / 2;
            MessageInfo next = stream.next(probe, subject);
            if (next != null && next.getSeq() < noneFrom) {
                found = next.getSeq();
            } else {
                noneFrom = probe;
            }
        }
        return found;
    }

    @Override
    public void delete(@Nullable String name, String consumer) {
        EventStream stream = streams.get(name);
        if (stream.exists()) {
            new Durable(stream, consumer).delete();
        }
    }

    @Override
    public Positions positions() {
        return positions;
    }

    @Override
    public DeadLetters deadLetters() {
        return deadLetters;
    }
}
