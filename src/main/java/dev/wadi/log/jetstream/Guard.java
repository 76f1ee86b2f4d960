package dev.wadi.log.jetstream;

import dev.wadi.event.Json;
import dev.wadi.event.Rejection;
import dev.wadi.log.Condition;
import dev.wadi.log.Outgoing;
import io.nats.client.JetStreamApiException;
import io.nats.client.Message;
import io.nats.client.api.MessageInfo;
import io.nats.client.api.ServerInfo;
import io.nats.client.impl.Headers;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.TimeUnit;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Publishes one event under a condition, and gives the same answers whatever the server's version and replicas. */
final class Guard {
    private static final int NO_MESSAGE = 10037;
    private static final int WRONG_SEQUENCE = 10071;
    private static final int DUPLICATE_IN_PROGRESS = 10158;
    private static final int RIVAL_IN_PROGRESS = 10164;
    private static final Pattern CURRENT = Pattern.compile("wrong last sequence: (\\d{1,18})");
    private static final String EXPECTED_ON_SUBJECT = "Nats-Expected-Last-Subject-Sequence";

    /** A write in progress is decided within one round of replication. The waits add up to about a second. */
    private static final int MAX_WAITS = 30;

    private static final long WAIT_STEP_MILLIS = 2;

    /** How often one identity can lose within the duplicate window on a 2.10 cluster, and still be stored. */
    private static final int MAX_ALIASES = 200;

    private final EventStream stream;
    private final Outgoing event;
    private final Condition condition;
    private final Headers headers;

    /** Adds the condition to the headers. Refuses one that the server would not enforce atomically. */
    Guard(EventStream stream, Outgoing event, Condition condition, Headers headers) {
        this.stream = stream;
        this.event = event;
        this.condition = condition;
        this.headers = headers;
        ServerInfo server = stream.connection().getServerInfo();
        String expected = Long.toString(condition.offset());
        switch (condition.scope()) {
            case STREAM -> headers.put("Nats-Expected-Last-Sequence", expected);
            case SUBJECT -> {
                if (stream.isReplicated() && server.isOlderThanVersion("2.9.21")) {
                    throw unsupported("on a replicated stream before nats-server 2.9.21. Upgrade the servers");
                }
                headers.put(EXPECTED_ON_SUBJECT, expected);
            }
            case RESOURCE -> {
                if (server.isOlderThanVersion("2.11.0")) {
                    throw unsupported("before nats-server 2.11. Upgrade, or use the scope 'subject'");
                }
                // A leader matches a wildcard against what is stored, but not against what it is still replicating.
                if (stream.isReplicated()) {
                    throw unsupported(
                            "on a replicated stream. Use the scope 'subject', with one type for the resource");
                }
                headers.put(EXPECTED_ON_SUBJECT, expected)
                        .put(EXPECTED_ON_SUBJECT + "-Subject", event.resourceSubjects());
            }
        }
    }

    /** As {@link Publishes#send}, but a loser fails with a {@code CONFLICT} and a winner's retry is a duplicate. */
    CompletableFuture<Ack> request() {
        return request(0, 0);
    }

    /**
     * A 2.10 cluster remembers the identity of a loser too, and calls each later attempt a duplicate at offset 0. Such
     * an attempt goes on under numbered aliases. Every attempt tries them in the same order, so it meets the one that
     * was stored; and if the first copy was only still on its way, the condition keeps out the second.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The nested future is flattened at once.
    private CompletableFuture<Ack> request(int alias, int waits) {
        Headers named =
                alias == 0 ? headers : new Headers(headers).put(Ack.IDENTITY_HEADER, Ack.identity(event) + "-" + alias);
        return stream.publishing()
                .publishes()
                .send(event, named)
                .handle((ack, failure) -> {
                    if (failure != null) {
                        return refused(failure, alias, waits);
                    }
                    return ack.offset() == 0 && alias < MAX_ALIASES
                            ? request(alias + 1, waits)
                            : CompletableFuture.completedFuture(ack);
                })
                .thenCompose(next -> next);
    }

    private CompletableFuture<Ack> refused(Throwable failure, int alias, int waits) {
        if (failure.getCause() instanceof JetStreamApiException refusal) {
            int code = refusal.getApiErrorCode();
            Matcher current = CURRENT.matcher(String.valueOf(refusal.getErrorDescription()));
            if (code == WRONG_SEQUENCE && current.matches()) {
                return lost(Long.parseLong(current.group(1)));
            }
            if ((code == RIVAL_IN_PROGRESS || code == DUPLICATE_IN_PROGRESS) && waits < MAX_WAITS) {
                return new CompletableFuture<Boolean>()
                        .completeOnTimeout(true, WAIT_STEP_MILLIS * (waits + 1), TimeUnit.MILLISECONDS)
                        .thenCompose(waited -> request(alias, waits + 1));
            }
        }
        return CompletableFuture.failedFuture(failure);
    }

    /**
     * Some servers check the condition before they look for a duplicate. If this event has won before, it is the first
     * on its own subject behind the expected offset, whatever came after it. Only the leader is sure to know.
     */
    private CompletableFuture<Ack> lost(long current) {
        if (current < condition.offset()) {
            return CompletableFuture.failedFuture(condition.conflict(current));
        }
        byte[] query = Json.bytes(Map.of("seq", condition.offset() + 1, "next_by_subj", event.subject()));
        return stream.connection()
                .requestWithTimeout("$JS.API.STREAM.MSG.GET." + stream.name(), query, NatsAddress.REQUEST_TIMEOUT)
                .thenApply(reply -> duplicateOrConflict(reply, current));
    }

    private Ack duplicateOrConflict(Message reply, long current) {
        MessageInfo next = new MessageInfo(reply, stream.name(), false);
        if (next.hasError() && next.getApiErrorCode() != NO_MESSAGE) {
            throw new CompletionException(new JetStreamApiException(Objects.requireNonNull(next.getErrorObject())));
        }
        Headers stored = next.hasError() ? null : next.getHeaders();
        if (stored != null
                && String.valueOf(stored.getFirst(Ack.IDENTITY_HEADER)).startsWith(Ack.identity(event))) {
            return new Ack(next.getSeq(), true);
        }
        throw condition.conflict(current);
    }

    private Rejection unsupported(String whereAndCure) {
        return new Rejection(
                Rejection.Reason.UNSUPPORTED,
                "Nothing was stored: the scope '" + condition.scope() + "' cannot be enforced " + whereAndCure + ".",
                Map.of("field", Condition.SCOPE_HEADER));
    }
}
