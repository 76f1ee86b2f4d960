package dev.wadi.log.jetstream;

import dev.wadi.event.Attributes;
import dev.wadi.event.MediaType;
import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import dev.wadi.log.Backlog;
import dev.wadi.log.Condition;
import dev.wadi.log.Entry;
import dev.wadi.log.EventWriter;
import dev.wadi.log.Outgoing;
import dev.wadi.log.Receipt;
import io.nats.client.JetStreamApiException;
import io.nats.client.impl.Headers;
import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Publishes with acknowledgement and retries. Only the loser of a condition asks a management API. */
final class JetStreamWriter implements EventWriter {
    private static final int MESSAGE_TOO_LARGE = 10054;

    /** The account's limit, and the server's. */
    private static final Set<Integer> STORE_FULL = Set.of(10002, 10023);

    private final EventStream stream;
    private final EpochWatch epochs;
    private final LeaderWatch leader;
    private final Phantoms phantoms;
    private final Backlog backlog = new Backlog();

    JetStreamWriter(EventStream stream, EpochWatch epochs) {
        this.stream = stream;
        this.epochs = epochs;
        this.phantoms = new Phantoms(stream);
        this.leader = new LeaderWatch(stream.publishing()::connection, stream.publishing()::isClosed, stream.name());
    }

    @Override
    public CompletableFuture<List<Receipt>> append(List<Outgoing> events) {
        if (events.isEmpty()) {
            return CompletableFuture.completedFuture(List.of());
        }
        try {
            return new Append(events).start();
        } catch (Rejection e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private Headers headers(Outgoing event) {
        Headers headers = new Headers()
                .put(Ack.IDENTITY_HEADER, Ack.identity(event))
                .put("Nats-Expected-Stream", stream.name())
                .put("Content-Type", MediaType.STRUCTURED);
        String schema = event.event().get(Attributes.DATASCHEMA);
        if (schema != null) {
            // The server would take "Nats-" in a value for the start of one of its own headers.
            headers.put("Content-Schema", URI.create(schema).toASCIIString().replace("Nats-", "Nats%2D"));
        }
        Entry.Headers beside = event.headers();
        for (String name : Entry.Headers.NAMES) {
            String value = beside.get(name);
            if (value != null) {
                headers.put(name, value);
            }
        }
        return headers;
    }

    /**
     * One call to append. Each round sends, in order, the events not yet acknowledged. A lone server gets them without
     * waiting. A cluster can drop one and store the next, as when its leader changes, so there each waits for the last.
     */
    private final class Append {
        private final CompletableFuture<List<Receipt>> result = new CompletableFuture<>();
        private final AtomicInteger unanswered = new AtomicInteger();
        private final List<Outgoing> events;
        private final Headers[] headers;
        private final Ack[] acks;
        private final long highestBefore = epochs.highestOffset();
        private final boolean oneByOne = EventStream.isClustered(stream.connection());
        private int firstOpen;
        private long weight;
        private int retries;
        private @Nullable Guard guard;
        private volatile @Nullable Rejection failure;
        private volatile boolean silent;

        Append(List<Outgoing> events) {
            this.events = events;
            this.headers = new Headers[events.size()];
            this.acks = new Ack[events.size()];
        }

        CompletableFuture<List<Receipt>> start() {
            long limit = stream.connection().getMaxPayload();
            Condition condition = Condition.of(events);
            for (int i = 0; i < headers.length; i++) {
                headers[i] = headers(events.get(i));
                if (condition != null) {
                    guard = new Guard(stream, events.get(i), condition, headers[i]);
                }
                events.get(i).requireFit(headers[i].serializedLength(), limit);
            }
            weight = backlog.admit(events);
            send();
            return result;
        }

        private void send() {
            failure = null;
            silent = false;
            unanswered.set(1);
            Publishes line = stream.publishing().publishes();
            int end = oneByOne ? firstOpen + 1 : acks.length;
            for (int i = firstOpen; i < end && failure == null; i++) {
                if (acks[i] == null) {
                    send(i, line);
                }
            }
            answered();
        }

        @SuppressWarnings("FutureReturnValueIgnored") // The callback takes both outcomes.
        private void send(int index, Publishes line) {
            Outgoing event = events.get(index);
            unanswered.incrementAndGet();
            try {
                CompletableFuture<Ack> answer = guard == null ? line.send(event, headers[index]) : guard.request();
                answer.whenComplete((ack, error) -> receive(index, ack, error == null ? null : error.getCause()));
            } catch (RuntimeException e) {
                silent = true;
                unknown("there is no connection to NATS");
                answered();
            }
        }

        private void receive(int index, @Nullable Ack ack, @Nullable Throwable error) {
            if (ack != null && ack.offset() > 0) {
                acks[index] = ack;
            } else if (error instanceof Rejection conflict) {
                failure = conflict;
            } else if (error instanceof JetStreamApiException refusal) {
                if (refusal.getApiErrorCode() == MESSAGE_TOO_LARGE) {
                    failure = new Rejection(Reason.TOO_LARGE, "An event is larger than the stream's max_msg_size.");
                } else if (STORE_FULL.contains(refusal.getApiErrorCode())) {
                    // No election mends this, and waiting for one would only fill the node with requests.
                    retries = Backlog.BACKOFF.size();
                    unknown("its store is full: " + refusal.getErrorDescription());
                } else {
                    unknown(refusal.getErrorDescription());
                }
            } else {
                UUID identity = events.get(index).identity();
                if (oneByOne && error instanceof TimeoutException) {
                    phantoms.unanswered(identity);
                }
                silent = ack == null || phantoms.met(identity);
                unknown("the stream " + stream.name() + " did not answer");
            }
            answered();
        }

        private void unknown(@Nullable String why) {
            failure = Backlog.unconfirmed(why);
        }

        private void answered() {
            if (unanswered.decrementAndGet() > 0) {
                return;
            }
            Rejection failed = failure;
            if (failed == null && oneByOne && ++firstOpen < acks.length) {
                send();
                return;
            }
            if (failed != null && failed.reason().retryable() && retries < Backlog.BACKOFF.size()) {
                epochs.doubt();
                retry(Backlog.BACKOFF.get(retries++));
                return;
            }
            backlog.release(weight);
            if (failed != null) {
                result.completeExceptionally(failed);
            } else {
                Ack last = acks[acks.length - 1];
                epochs.confirm(last.duplicate() ? 0 : last.offset(), highestBefore, this::finish);
            }
        }

        /** The pause ends early when a leader answers, unless it was a leader that refused. */
        @SuppressWarnings("FutureReturnValueIgnored") // Sending reports its own failures.
        private void retry(Duration pause) {
            CompletableFuture<Boolean> early = silent ? leader.find().copy() : new CompletableFuture<>();
            early.completeOnTimeout(false, pause.toMillis(), TimeUnit.MILLISECONDS)
                    .thenRun(this::send);
        }

        private void finish(String epoch) {
            Receipt[] receipts = new Receipt[acks.length];
            Arrays.setAll(receipts, i -> new Receipt(epoch, acks[i].offset(), acks[i].duplicate()));
            result.complete(Arrays.asList(receipts));
        }
    }
}
