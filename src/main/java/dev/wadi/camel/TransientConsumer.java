package dev.wadi.camel;

import dev.wadi.bus.Inbox;
import dev.wadi.bus.Relay;
import dev.wadi.event.Event;
import dev.wadi.log.Daemons;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.support.DefaultConsumer;
import org.jspecify.annotations.Nullable;

/** Runs a route once for each transient event in turn, on a thread of its own. A failure loses that event. */
final class TransientConsumer extends DefaultConsumer {
    /** The exchange property that holds the {@link Event} as it arrived. */
    static final String EVENT = "WadiTransientEvent";

    private static final long STOP_MILLIS = 5000;

    private final Relay relay;
    private final @Nullable String tenant;
    private @Nullable Inbox inbox;
    private @Nullable Thread thread;

    TransientConsumer(TransientEndpoint endpoint, Processor processor, Relay relay, @Nullable String tenant) {
        super(endpoint, processor);
        this.relay = relay;
        this.tenant = tenant;
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        Inbox opened = relay.open();
        inbox = opened;
        thread = Daemons.start("wadi-transient-" + getRouteId(), () -> consume(opened));
    }

    /** The events that already wait still go through the route, if it takes them in time. */
    @Override
    protected void doStop() throws Exception {
        if (inbox != null && thread != null) {
            inbox.close();
            thread.join(STOP_MILLIS);
            thread.interrupt();
        }
        super.doStop();
    }

    private void consume(Inbox source) {
        try {
            for (Event event = source.take(); event != null; event = source.take()) {
                if (tenant == null || tenant.equals(event.tenant())) {
                    route(event);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void route(Event event) {
        Exchange exchange = getEndpoint().createExchange();
        exchange.setProperty(EVENT, event);
        exchange.setIn(new EventMessage(exchange.getContext(), event));
        try {
            getProcessor().process(exchange);
        } catch (Exception e) {
            exchange.setException(e);
        }
        if (exchange.getException() != null) {
            getExceptionHandler()
                    .handleException("The route " + getRouteId() + " lost a transient event", exchange.getException());
        }
    }
}
