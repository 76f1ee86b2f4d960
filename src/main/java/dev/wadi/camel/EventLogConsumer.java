package dev.wadi.camel;

import dev.wadi.consume.EventConsumer;
import dev.wadi.consume.Policy;
import dev.wadi.consume.Selection;
import dev.wadi.log.Consumers;
import dev.wadi.log.Entry;
import dev.wadi.log.Startup;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.RollbackExchangeException;
import org.apache.camel.support.DefaultConsumer;
import org.jspecify.annotations.Nullable;

/** Runs a route as the handler of a consumer: its success acks the event, and a failure naks it. */
final class EventLogConsumer extends DefaultConsumer {
    /** The exchange property that holds the {@link Consumed}. No header can reach it. */
    static final String CONSUMED = "WadiConsumed";

    record Options(String name, Selection selection, Policy policy, boolean perNode, boolean previousOffset) {}

    private final EventLogComponent component;
    private final Options options;
    private @Nullable EventConsumer running;

    EventLogConsumer(EventLogEndpoint endpoint, Processor processor, EventLogComponent component, Options options) {
        super(endpoint, processor);
        this.component = component;
        this.options = options;
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        running = component.startingUp ? Startup.connect("Check the log's servers.", this::open) : open();
    }

    private EventConsumer open() {
        EventConsumer consumer = new EventConsumer(
                options.perNode() ? options.name() + component.nodeSuffix : options.name(),
                options.selection(),
                options.policy(),
                component.observer.apply(options.name(), this::route),
                component.stats.apply(options.name()));
        if (options.perNode()) {
            consumer.startOwn(component.log.reader());
        } else {
            Consumers consumers = component.log.consumers();
            consumer.startShared(consumers, consumers.positions());
        }
        return consumer;
    }

    @Override
    protected void doStop() throws Exception {
        if (running != null) {
            running.close();
            running = null;
        }
        super.doStop();
    }

    private void route(Entry entry, int attempt) throws Exception {
        Exchange exchange = getEndpoint().createExchange();
        Consumed consumed = new Consumed(options.name(), entry, attempt);
        exchange.setProperty(CONSUMED, consumed);
        exchange.setIn(new EventMessage(exchange.getContext(), consumed));
        if (options.previousOffset()) {
            long previous = component.log.consumers().previous(options.selection().stream(), entry);
            exchange.getIn().setHeader(EventHeaders.PREVIOUS_OFFSET, previous);
        }
        getProcessor().process(exchange);
        if (exchange.getException() != null) {
            throw exchange.getException();
        }
        if (exchange.isRollbackOnly()) {
            throw new RollbackExchangeException(exchange);
        }
    }
}
