package dev.wadi.camel;

import dev.wadi.log.Trace;
import io.nats.client.Connection;
import java.io.IOException;
import java.security.GeneralSecurityException;
import java.util.Map;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.component.nats.NatsComponent;
import org.apache.camel.component.nats.NatsConfiguration;
import org.apache.camel.component.nats.NatsEndpoint;
import org.apache.camel.spi.HeaderFilterStrategy;
import org.apache.camel.spi.annotations.Component;
import org.jspecify.annotations.Nullable;

/** {@code nats:}, camel-nats with safe defaults. Without the option {@code servers}, it signs in as the gateway does. */
@Component("nats")
public final class CoreNatsComponent extends NatsComponent {
    /** A new connection, never the log's: a route's steps run on its threads. Camel closes it with the route. */
    public interface Connector {
        Connection connect() throws IOException, InterruptedException;
    }

    /** A sender's headers could steer Camel's components, and a route's headers may hold credentials. */
    private static final class AllowList implements HeaderFilterStrategy {
        @Override
        public boolean applyFilterToCamelHeaders(String name, @Nullable Object value, Exchange exchange) {
            return !name.equalsIgnoreCase(Exchange.CONTENT_TYPE)
                    && !name.equalsIgnoreCase(Trace.PARENT)
                    && !name.equalsIgnoreCase(Trace.STATE);
        }

        @Override
        public boolean applyFilterToExternalHeaders(String name, @Nullable Object value, Exchange exchange) {
            return applyFilterToCamelHeaders(name, value, exchange);
        }
    }

    private final Connector gateway;

    public CoreNatsComponent(Connector gateway) {
        this.gateway = gateway;
    }

    @Override
    protected Endpoint createEndpoint(String uri, String subject, Map<String, Object> options) throws Exception {
        NatsConfiguration configuration = new NatsConfiguration();
        configuration.setTopic(subject);
        configuration.setHeaderFilterStrategy(new AllowList());
        // A reply would reach a JetStream publisher in place of its acknowledgement.
        configuration.setReplyToDisabled(true);
        // A flush that fails, as it does in an outage, leaves a stopped route's subscription open.
        configuration.setFlushConnection(false);
        NatsEndpoint endpoint = new NatsEndpoint(uri, this, configuration) {
            @Override
            public Connection getConnection() throws InterruptedException, GeneralSecurityException, IOException {
                return configuration.getServers() == null ? gateway.connect() : super.getConnection();
            }
        };
        setProperties(endpoint, options);
        if (configuration.isJetstreamEnabled()) {
            throw new IllegalArgumentException(
                    "nats: loses JetStream's errors and acknowledges failed routes. Use eventlog: for a stream.");
        }
        return endpoint;
    }
}
