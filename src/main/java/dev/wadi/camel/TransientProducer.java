package dev.wadi.camel;

import dev.wadi.camel.http.Await;
import dev.wadi.log.Outgoing;
import java.util.List;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.support.DefaultAsyncProducer;
import org.jspecify.annotations.Nullable;

/** Sends a request's transient events, or a route's own message as one, and goes on once the bus has carried them. */
final class TransientProducer extends DefaultAsyncProducer {
    private final TransientComponent bus;
    private final @Nullable String tenant;

    TransientProducer(TransientEndpoint endpoint, TransientComponent bus, @Nullable String tenant) {
        super(endpoint);
        this.bus = bus;
        this.tenant = tenant;
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback) {
        List<Outgoing> events;
        Runnable sent;
        try {
            if (exchange.getMessage().getBody() instanceof PublicationBody body) {
                events = body.publication().toSend();
                sent = body.publication()::sent;
            } else {
                events = bus.events.toSend(exchange, tenant);
                sent = () -> {};
            }
        } catch (RuntimeException e) {
            exchange.setException(e);
            callback.done(true);
            return true;
        }
        if (events.isEmpty()) {
            callback.done(true);
            return true;
        }
        return Await.then(exchange, bus.relay.send(events), done -> sent.run(), callback);
    }
}
