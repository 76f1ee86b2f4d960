package dev.wadi.client;

import dev.wadi.log.jetstream.JetStreamLog;
import dev.wadi.trace.Tracing;
import java.io.IOException;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** A service's subscriptions, on either path. */
final class Subscriptions implements PubSubSubscriber {
    private final Map<String, Subscription> open = new HashMap<>();
    private final ClientConfig config;
    private final String prefix;
    private final Tracing tracing;
    private final @Nullable JetStreamLog log;
    private boolean closed;

    Subscriptions(ClientConfig config) throws IOException, InterruptedException {
        this.config = config;
        this.prefix = "subscriber-" + config.require(ClientConfig.SERVICE, "to subscribe");
        this.tracing = config.tracing();
        this.log = config.isDirect() ? config.openLog() : null;
    }

    @Override
    public synchronized Subscription subscribe(Interest interest, EventHandler handler) {
        String name = interest.name() == null ? prefix : prefix + "-" + interest.name();
        if (closed) {
            throw new IllegalStateException("The subscriber is closed.");
        }
        if (open.containsKey(name)) {
            throw new IllegalStateException(
                    name + " is subscribed already. Give each further Interest a name, with named().");
        }
        Subscription running = log == null
                ? new HubSubscription(
                        config, name, interest, new HubDelivery(name, interest, handler, tracing, config.offsets()))
                : new DirectSubscription(log.consumers(), name, interest, handler, tracing, config.offsets());
        open.put(name, running);
        return () -> end(name, running);
    }

    private void end(String name, Subscription subscription) {
        boolean first;
        synchronized (this) {
            first = open.remove(name, subscription);
        }
        if (first) {
            subscription.close();
        }
    }

    @Override
    public void close() {
        Map<String, Subscription> left;
        synchronized (this) {
            closed = true;
            left = Map.copyOf(open);
        }
        left.forEach(this::end);
        if (log != null) {
            log.close();
        }
    }
}
