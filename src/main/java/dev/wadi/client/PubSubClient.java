package dev.wadi.client;

import dev.wadi.event.Event;
import dev.wadi.log.Condition;
import io.cloudevents.CloudEvent;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/**
 * Publishes events, on the path that {@code eventing.transport} chooses. Safe for any thread; a service needs one.
 *
 * <p>A publish that has no answer is retried for about ten seconds. It fails with a {@link Rejection}; if that is {@code
 * UNAVAILABLE}, the outcome is unknown and publishing the same event again is safe.
 */
public interface PubSubClient extends AutoCloseable {
    /** On the direct path, waits out a NATS server that is still starting. */
    static PubSubClient connect(ClientConfig config) throws IOException, InterruptedException {
        return new Publisher(config);
    }

    /**
     * Checks up to 1,000 events, then stores them in order. Separate calls that overlap have no order between them.
     *
     * <p>Waits while too much is unanswered, which bounds memory. The future completes on the connection's thread, so a
     * callback that blocks belongs in one of the {@code ...Async} stages.
     *
     * @param condition stores the event, which must be the only one, only if this holds; else {@code CONFLICT}
     */
    CompletableFuture<List<Published>> publishAsync(Identity who, List<Event> events, @Nullable Condition condition);

    default CompletableFuture<Published> publishAsync(Identity who, Event event) {
        return publishAsync(who, List.of(event), null).thenApply(published -> published.get(0));
    }

    default Published publish(Identity who, Event event) {
        return publish(who, List.of(event)).get(0);
    }

    default Published publish(Identity who, CloudEvent event) {
        return publish(who, SdkEvents.from(event));
    }

    default Published publish(Identity who, Event event, Condition condition) {
        return Window.await(() -> publishAsync(who, List.of(event), condition)).get(0);
    }

    default List<Published> publish(Identity who, List<Event> events) {
        return Window.await(() -> publishAsync(who, events, null));
    }

    /** Waits up to 30 seconds for the publishes in flight. */
    @Override
    void close();
}
