package dev.wadi.camel;

import dev.wadi.bus.Relay;
import java.util.Map;
import org.apache.camel.Endpoint;
import org.apache.camel.support.DefaultComponent;

/** {@code transient:}, the bus between nodes as a source and a target of routes. */
public final class TransientComponent extends DefaultComponent {
    final Relay relay;
    final RouteEvents events;

    public TransientComponent(Relay relay, RouteEvents events) {
        this.relay = relay;
        this.events = events;
    }

    @Override
    protected Endpoint createEndpoint(String uri, String name, Map<String, Object> options) throws Exception {
        TransientEndpoint endpoint = new TransientEndpoint(uri, this);
        setProperties(endpoint, options);
        return endpoint;
    }
}
