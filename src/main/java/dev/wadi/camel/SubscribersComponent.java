package dev.wadi.camel;

import dev.wadi.bus.Relay;
import dev.wadi.event.Attributes;
import dev.wadi.event.Event;
import dev.wadi.event.EventParser;
import dev.wadi.log.Entry;
import dev.wadi.subscribe.Hub;
import java.util.Map;
import org.apache.camel.Consumer;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.support.DefaultComponent;
import org.apache.camel.support.DefaultEndpoint;
import org.apache.camel.support.DefaultProducer;

/** {@code subscribers:}, this node's subscriptions as the target of a route. */
public final class SubscribersComponent extends DefaultComponent {
    private final Hub hub;
    private final EventParser parser;

    public SubscribersComponent(Hub hub, EventParser parser) {
        this.hub = hub;
        this.parser = parser;
    }

    @Override
    protected Endpoint createEndpoint(String uri, String name, Map<String, Object> options) {
        return new DefaultEndpoint(uri, this) {
            @Override
            public Producer createProducer() {
                return new DefaultProducer(this) {
                    @Override
                    public void process(Exchange exchange) {
                        fanOut(exchange);
                    }
                };
            }

            @Override
            public Consumer createConsumer(Processor processor) {
                throw new IllegalArgumentException("subscribers: can only be a route's target");
            }
        };
    }

    /** A route may change the event, but not its tenant or its place in the log. */
    private void fanOut(Exchange exchange) {
        if (exchange.getProperty(TransientConsumer.EVENT) instanceof Event arrived) {
            Event event = EventMessage.read(exchange.getMessage(), parser);
            hub.offerTransient(event == arrived ? event : Relay.asTransient(event, arrived.tenant()));
            return;
        }
        Consumed consumed = Consumed.of(exchange);
        if (consumed == null) {
            throw new IllegalStateException("subscribers: takes events from eventlog: and transient: only");
        }
        Entry entry = consumed.entry;
        Event event = EventMessage.read(exchange.getMessage(), parser);
        hub.awaitRoom();
        hub.offer(
                event == entry.event()
                        ? entry
                        : Entry.of(
                                entry.epoch(),
                                entry.offset(),
                                event.with(
                                        Map.of(Attributes.TENANT, entry.event().tenant())),
                                entry.headers()));
    }
}
