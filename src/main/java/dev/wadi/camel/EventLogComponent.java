package dev.wadi.camel;

import dev.wadi.event.EventParser;
import dev.wadi.log.EventReader;
import dev.wadi.log.EventWriter;
import java.util.Map;
import org.apache.camel.Endpoint;
import org.apache.camel.support.DefaultComponent;

/** {@code eventlog:}, the log as a source and a target of routes. */
public final class EventLogComponent extends DefaultComponent {
    final EventWriter writer;
    final EventReader reader;
    final EventParser parser;

    /** Tells this node's own consumers from those of other nodes and environments. */
    final String nodeSuffix;

    public EventLogComponent(
            EventWriter writer, EventReader reader, EventParser parser, String environment, String node) {
        this.writer = writer;
        this.reader = reader;
        this.parser = parser;
        this.nodeSuffix = "-" + environment + "-" + node;
    }

    @Override
    protected Endpoint createEndpoint(String uri, String name, Map<String, Object> options) throws Exception {
        EventLogEndpoint endpoint = new EventLogEndpoint(uri, this, name);
        setProperties(endpoint, options);
        return endpoint;
    }
}
