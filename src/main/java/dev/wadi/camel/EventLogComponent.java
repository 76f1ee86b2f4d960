package dev.wadi.camel;

import dev.wadi.consume.ConsumerStats;
import dev.wadi.consume.Handler;
import dev.wadi.log.EventLog;
import dev.wadi.log.EventWriter;
import java.util.Map;
import java.util.function.BiFunction;
import java.util.function.Function;
import org.apache.camel.Endpoint;
import org.apache.camel.support.DefaultComponent;

/** {@code eventlog:}, the log as a source and a target of routes. */
public final class EventLogComponent extends DefaultComponent {
    final EventLog log;
    final EventWriter writer;
    final RouteEvents events;
    final Function<String, ConsumerStats> stats;

    /** Tells this node's own consumers from those of other nodes and environments. */
    final String nodeSuffix;

    BiFunction<String, Handler, Handler> observer = (consumer, route) -> route;
    volatile boolean startingUp = true;

    /** @param stats gives the same for the same consumer's name */
    public EventLogComponent(
            EventLog log,
            EventWriter writer,
            RouteEvents events,
            Function<String, ConsumerStats> stats,
            String environment,
            String node) {
        this.log = log;
        this.writer = writer;
        this.events = events;
        this.stats = stats;
        this.nodeSuffix = "-" + environment + "-" + node;
    }

    /** Wraps each consumer's route, given with the consumer's name. Call it before any route starts. */
    public void observe(BiFunction<String, Handler, Handler> wrapper) {
        observer = wrapper;
    }

    /** From now on, a consumer that cannot reach the log fails at once: a reload has retries of its own. */
    public void endStartup() {
        startingUp = false;
    }

    /** Options are taken as written. Decoding would turn a filter's '+' into a space, and its LIKE '%20' too. */
    @Override
    public boolean useRawUri() {
        return true;
    }

    @Override
    protected Endpoint createEndpoint(String uri, String name, Map<String, Object> options) throws Exception {
        EventLogEndpoint endpoint = new EventLogEndpoint(uri, this, name);
        setProperties(endpoint, options);
        return endpoint;
    }
}
