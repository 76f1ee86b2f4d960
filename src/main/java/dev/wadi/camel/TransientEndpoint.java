package dev.wadi.camel;

import dev.wadi.camel.http.NonBlocking;
import org.apache.camel.Consumer;
import org.apache.camel.MultipleConsumersSupport;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.support.DefaultEndpoint;
import org.jspecify.annotations.Nullable;

/** One {@code transient:NAME} with its options. The name is only a label. */
public final class TransientEndpoint extends DefaultEndpoint implements NonBlocking, MultipleConsumersSupport {
    private final TransientComponent bus;
    private @Nullable String tenant;

    TransientEndpoint(String uri, TransientComponent bus) {
        super(uri, bus);
        this.bus = bus;
    }

    @Override
    public Producer createProducer() {
        return new TransientProducer(this, bus, tenant);
    }

    @Override
    public Consumer createConsumer(Processor processor) throws Exception {
        TransientConsumer consumer = new TransientConsumer(this, processor, bus.relay, tenant);
        configureConsumer(consumer);
        return consumer;
    }

    @Override
    public boolean isMultipleConsumersSupported() {
        return true;
    }

    /** As a target, the tenant that a route's own messages are sent for. As a source, the only tenant to take. */
    public void setTenant(String tenant) {
        this.tenant = tenant;
    }
}
