package dev.wadi.camel;

import dev.wadi.auth.Caller;
import dev.wadi.bus.Relay;
import dev.wadi.camel.http.Await;
import dev.wadi.event.Event;
import dev.wadi.log.Outgoing;
import dev.wadi.publish.Publication;
import java.util.List;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.support.DefaultAsyncProducer;
import org.jspecify.annotations.Nullable;

/** Sends a request's transient events, or a route's own message as one, and goes on once the bus has carried them. */
final class TransientProducer extends DefaultAsyncProducer {
    private final TransientComponent bus;
    private final @Nullable Caller caller;

    TransientProducer(TransientEndpoint endpoint, TransientComponent bus, @Nullable Caller caller) {
        super(endpoint);
        this.bus = bus;
        this.caller = caller;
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
                events = List.of(ofMessage(exchange));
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

    private Outgoing ofMessage(Exchange exchange) {
        if (caller == null) {
            throw new IllegalStateException(
                    getEndpoint().getEndpointUri() + " needs the option 'tenant' to send a route's own message");
        }
        Event event = Publication.requireUnreserved(EventMessage.read(exchange.getMessage(), bus.parser));
        return new Outgoing(Relay.asTransient(caller.stamp(event), caller.tenant()), bus.subjects, null);
    }
}
