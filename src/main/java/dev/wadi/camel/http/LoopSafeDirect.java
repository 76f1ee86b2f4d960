package dev.wadi.camel.http;

import io.vertx.core.Context;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Endpoint;
import org.apache.camel.Exchange;
import org.apache.camel.Producer;
import org.apache.camel.component.direct.DirectComponent;
import org.apache.camel.component.direct.DirectConsumer;
import org.apache.camel.component.direct.DirectEndpoint;
import org.apache.camel.component.direct.DirectProducer;
import org.apache.camel.spi.annotations.Component;
import org.apache.camel.util.StringHelper;

/** {@code direct:}, which calls the route that runs now. It waits for one that is absent, except on an event loop. */
@Component("direct")
public final class LoopSafeDirect extends DirectComponent {
    /** Camel's own map is behind a lock. */
    private final Map<String, DirectConsumer> running = new ConcurrentHashMap<>();

    @Override
    protected Endpoint createEndpoint(String uri, String remaining, Map<String, Object> parameters) throws Exception {
        DirectEndpoint endpoint = new DirectEndpoint(uri, this) {
            @Override
            public Producer createProducer() {
                return new Forgetful(this, StringHelper.before(uri, "?", uri));
            }
        };
        endpoint.setBlock(isBlock());
        endpoint.setTimeout(getTimeout());
        setProperties(endpoint, parameters);
        return endpoint;
    }

    @Override
    public void addConsumer(String key, DirectConsumer consumer) {
        super.addConsumer(key, consumer);
        running.put(key, consumer);
    }

    @Override
    public void removeConsumer(String key, DirectConsumer consumer) {
        running.remove(key, consumer);
        super.removeConsumer(key, consumer);
    }

    @Override
    protected DirectConsumer getConsumer(String key, boolean block, long timeout) throws InterruptedException {
        DirectConsumer consumer = running.get(key);
        return consumer != null ? consumer : super.getConsumer(key, block && !Context.isOnEventLoopThread(), timeout);
    }

    /**
     * Camel's producer remembers its route, and while one thread looks for the replacement, it sends the others into the
     * stopped one. So each exchange gets a producer of its own.
     */
    private static final class Forgetful extends DirectProducer {
        private final DirectEndpoint target;
        private final String name;

        Forgetful(DirectEndpoint target, String name) {
            super(target, name);
            this.target = target;
            this.name = name;
        }

        @Override
        public void process(Exchange exchange) throws Exception {
            new DirectProducer(target, name).process(exchange);
        }

        @Override
        public boolean process(Exchange exchange, AsyncCallback callback) {
            return new DirectProducer(target, name).process(exchange, callback);
        }
    }
}
