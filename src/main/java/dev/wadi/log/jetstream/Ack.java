package dev.wadi.log.jetstream;

import dev.wadi.log.Outgoing;
import io.nats.client.Connection;
import io.nats.client.JetStreamApiException;
import io.nats.client.Message;
import io.nats.client.api.PublishAck;
import io.nats.client.impl.Headers;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;

/** The stream's answer to a publish. A cluster can call one a duplicate with offset 0, which confirms nothing. */
record Ack(long offset, boolean duplicate) {
    static final String IDENTITY_HEADER = "Nats-Msg-Id";

    /** Publishes once. A refusal fails the future with a {@link JetStreamApiException}. */
    static CompletableFuture<Ack> request(Connection connection, Outgoing event, Headers headers) {
        return connection
                .requestWithTimeout(event.subject(), headers, event.json(), NatsAddress.REQUEST_TIMEOUT)
                .thenApply(Ack::read);
    }

    private static Ack read(Message reply) {
        try {
            PublishAck ack = new PublishAck(reply);
            return new Ack(ack.getSeqno(), ack.isDuplicate());
        } catch (IOException | JetStreamApiException e) {
            throw new CompletionException(e);
        }
    }
}
