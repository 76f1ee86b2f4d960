package dev.wadi.log.jetstream;

import com.fasterxml.jackson.core.JsonParser;
import dev.wadi.event.Json;
import dev.wadi.log.Outgoing;
import io.nats.client.Connection;
import io.nats.client.JetStreamApiException;
import io.nats.client.Message;
import io.nats.client.api.PublishAck;
import io.nats.client.impl.Headers;
import java.io.IOException;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicLong;

/**
 * Publishes, and pairs each with its answer. The client library's requests do the same with a random id, two maps and a
 * JSON tree for each, which shows in the publish rate. The writer bounds how many wait here.
 */
final class Publishes {
    private static final long SWEEP_MILLIS = 250;
    private static final long SWEEPS_TO_WAIT = NatsAddress.REQUEST_TIMEOUT.toMillis() / SWEEP_MILLIS;

    private record Waiting(CompletableFuture<Ack> ack, long since) {}

    private final Map<String, Waiting> waiting = new ConcurrentHashMap<>();
    private final AtomicLong sent = new AtomicLong();
    private final Connection connection;
    private final String inbox;
    private volatile long sweeps;

    Publishes(Connection connection) {
        this.connection = connection;
        this.inbox = connection.createInbox() + ".";
        connection.createDispatcher(this::receive).subscribe(inbox + "*");
        sweep();
    }

    Connection connection() {
        return connection;
    }

    /** Publishes once. The future fails with a CompletionException, which for a refusal holds the server's reason. */
    CompletableFuture<Ack> send(Outgoing event, Headers headers) {
        // Never used twice: after an election, one publish may be answered by two leaders.
        String replyTo = inbox + sent.incrementAndGet();
        CompletableFuture<Ack> ack = new CompletableFuture<>();
        waiting.put(replyTo, new Waiting(ack, sweeps));
        try {
            connection.publish(event.subject(), replyTo, headers, event.json());
        } catch (RuntimeException e) {
            waiting.remove(replyTo);
            throw e;
        }
        return ack;
    }

    private void receive(Message reply) {
        Waiting asked = waiting.remove(reply.getSubject());
        if (asked != null) {
            try {
                asked.ack().complete(read(reply));
            } catch (IOException | JetStreamApiException | RuntimeException e) {
                asked.ack().completeExceptionally(new CompletionException(e));
            }
        }
    }

    private static Ack read(Message reply) throws IOException, JetStreamApiException {
        if (reply.isStatusMessage()) {
            throw new IOException(reply.getStatus().getMessageWithCode());
        }
        try (JsonParser parser = Json.MAPPER.getFactory().createParser(reply.getData())) {
            parser.nextToken();
            boolean stored = "stream".equals(parser.nextFieldName())
                    && parser.nextTextValue() != null
                    && "seq".equals(parser.nextFieldName());
            long offset = stored ? parser.nextLongValue(0) : 0;
            if (offset > 0 && parser.nextFieldName() == null) {
                return new Ack(offset, false);
            }
        }
        // A duplicate, a refusal, or more than the plain answer.
        PublishAck ack = new PublishAck(reply);
        return new Ack(ack.getSeqno(), ack.isDuplicate());
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Sweeps never overlap.
    private void sweep() {
        boolean closed = connection.getStatus() == Connection.Status.CLOSED;
        long now = ++sweeps;
        waiting.forEach((replyTo, asked) -> {
            if ((closed || now - asked.since() > SWEEPS_TO_WAIT) && waiting.remove(replyTo) != null) {
                asked.ack().completeExceptionally(new CompletionException(new TimeoutException("No answer came")));
            }
        });
        if (!closed) {
            CompletableFuture.delayedExecutor(SWEEP_MILLIS, TimeUnit.MILLISECONDS, Runnable::run)
                    .execute(this::sweep);
        }
    }
}
