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
import java.util.Arrays;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Publishes with acknowledgement and retries. Only the loser of a condition asks a management API. */
final class JetStreamWriter implements EventWriter {
    private static final int MESSAGE_TOO_LARGE = 10054;

    /** The account's limit, and the server's. */
    private static final Set<Integer> STORE_FULL = Set.of(10002, 10023);

    private final EventStream stream;
    private final EpochWatch epochs;
    private final Backlog backlog = new Backlog();

    JetStreamWriter(EventStream stream, EpochWatch epochs) {
        this.stream = stream;
        this.epochs = epochs;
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

    /** One call to append. Each round sends, in order and without waiting, the events not yet acknowledged. */
    private final class Append {
        private final CompletableFuture<List<Receipt>> result = new CompletableFuture<>();
        private final AtomicInteger unanswered = new AtomicInteger();
        private final List<Outgoing> events;
        private final Headers[] headers;
        private final Ack[] acks;
        private final long highestBefore = epochs.highestOffset();
        private long weight;
        private int retries;
        private @Nullable Guard guard;
        private volatile @Nullable Rejection failure;

        Append(List<Outgoing> events) {
            this.events = events;
            this.headers = new Headers[events.size()];
            this.acks = new Ack[events.size()];
        }

        CompletableFuture<List<Receipt>> start() {
            long limit = stream.publishing().getMaxPayload();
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
            unanswered.set(1);
            for (int i = 0; i < acks.length && failure == null; i++) {
                if (acks[i] == null) {
                    send(i);
                }
            }
            answered();
        }

        @SuppressWarnings("FutureReturnValueIgnored") // The callback takes both outcomes.
        private void send(int index) {
            Outgoing event = events.get(index);
            unanswered.incrementAndGet();
            try {
                CompletableFuture<Ack> answer =
                        guard == null ? stream.publishes().send(event, headers[index]) : guard.request();
                answer.whenComplete((ack, error) -> receive(index, ack, error == null ? null : error.getCause()));
            } catch (RuntimeException e) {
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
            if (failed != null && failed.reason().retryable() && retries < Backlog.BACKOFF.size()) {
                epochs.doubt();
                CompletableFuture.delayedExecutor(
                                Backlog.BACKOFF.get(retries++).toMillis(), TimeUnit.MILLISECONDS, Runnable::run)
                        .execute(this::send);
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

        private void finish(String epoch) {
            Receipt[] receipts = new Receipt[acks.length];
            Arrays.setAll(receipts, i -> new Receipt(epoch, acks[i].offset(), acks[i].duplicate()));
            result.complete(Arrays.asList(receipts));
        }
    }
}
