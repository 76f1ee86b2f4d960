package dev.wadi.camel;

import dev.wadi.camel.http.Await;
import dev.wadi.log.EventWriter;
import dev.wadi.publish.Publication;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.support.DefaultAsyncProducer;

/** Stores a request's events, and goes on once the log has acknowledged all of them. */
final class EventLogProducer extends DefaultAsyncProducer {
    private final EventWriter writer;

    EventLogProducer(EventLogEndpoint endpoint, EventWriter writer) {
        super(endpoint);
        this.writer = writer;
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback) {
        if (!(exchange.getMessage().getBody() instanceof PublicationBody body)) {
            exchange.setException(new IllegalStateException("eventlog: needs the body that the step 'decode' sets"));
            callback.done(true);
            return true;
        }
        Publication publication = body.publication();
        return Await.then(exchange, writer.append(publication.toStore()), publication::stored, callback);
    }
}
