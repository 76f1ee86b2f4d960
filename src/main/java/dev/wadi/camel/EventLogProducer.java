package dev.wadi.camel;

import dev.wadi.camel.http.Await;
import dev.wadi.camel.http.HttpCall;
import dev.wadi.event.Attributes;
import dev.wadi.event.Rejection;
import dev.wadi.log.Condition;
import dev.wadi.log.EventWriter;
import dev.wadi.log.Outgoing;
import dev.wadi.log.Receipt;
import dev.wadi.publish.Publication;
import java.util.List;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.support.DefaultAsyncProducer;
import org.jspecify.annotations.Nullable;

/** Stores the events of a request or of any other message, and goes on once the log has acknowledged all of them. */
final class EventLogProducer extends DefaultAsyncProducer {
    private final EventWriter writer;
    private final RouteEvents events;
    private final @Nullable String tenant;

    EventLogProducer(EventLogEndpoint endpoint, EventWriter writer, RouteEvents events, @Nullable String tenant) {
        super(endpoint);
        this.writer = writer;
        this.events = events;
        this.tenant = tenant;
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback) {
        Message message = exchange.getMessage();
        if (message.getBody() instanceof PublicationBody body) {
            Publication publication = body.publication();
            return Await.then(
                    exchange,
                    HttpCall.together(exchange, () -> writer.append(publication.toStore())),
                    publication::stored,
                    callback);
        }
        List<Outgoing> outgoing;
        try {
            outgoing = events.toStore(exchange, tenant);
            if (outgoing.stream().anyMatch(event -> event.event().isTransient())) {
                throw Rejection.invalid(
                        Attributes.TRANSIENT, "A transient event is never stored. Send it to transient:.");
            }
        } catch (RuntimeException e) {
            exchange.setException(e);
            callback.done(true);
            return true;
        }
        return Await.then(exchange, writer.append(outgoing), receipts -> note(receipts, message), callback);
    }

    private static void note(List<Receipt> receipts, Message message) {
        // The condition is spent, and would refuse the next event that the route stores.
        message.removeHeader(Condition.OFFSET_HEADER);
        message.removeHeader(Condition.SCOPE_HEADER);
        if (!receipts.isEmpty()) {
            Receipt last = receipts.getLast();
            message.setHeader(EventHeaders.OFFSET, last.offset());
            message.setHeader(EventHeaders.EPOCH, last.epoch());
            message.setHeader(EventHeaders.DUPLICATE, last.duplicate());
        }
    }
}
