package dev.wadi.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.client.OffsetStore.Position;
import dev.wadi.consume.Loss;
import dev.wadi.consume.Policy;
import dev.wadi.event.Attributes;
import dev.wadi.event.Event;
import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import dev.wadi.log.Trace;
import dev.wadi.trace.Tracing;
import java.time.Duration;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Gives a hub's events to the handler, in order, and moves the position past one only when the handler is done with it.
 * For the subscription's thread, but for {@link #stop}.
 */
final class HubDelivery {
    private static final Logger LOG = LoggerFactory.getLogger(HubDelivery.class);
    private static final Duration SAVE_PERIOD = Duration.ofSeconds(1);

    private final CountDownLatch stopping = new CountDownLatch(1);
    private final String name;
    private final Interest interest;
    private final Policy policy;
    private final EventHandler handler;
    private final Tracing tracing;
    private final OffsetStore store;
    private @Nullable Position position;
    private @Nullable Position saved;
    private @Nullable Position resumedAt;
    private long savedAt = System.nanoTime();

    HubDelivery(String name, Interest interest, EventHandler handler, Tracing tracing, OffsetStore store) {
        this.name = name;
        this.interest = interest;
        this.policy = interest.policy();
        this.handler = handler;
        this.tracing = tracing;
        this.store = store;
        this.saved = store.load(name);
        this.position = saved;
    }

    /** Where the next connection starts, as {@code Subscribe} takes it. */
    Map<String, String> condition() {
        resumedAt = position;
        return position == null
                ? Map.of("offset", interest.startsAtBeginning() ? "beginning" : "end")
                : Map.of(
                        "offset",
                        "point",
                        "offsetPoint",
                        Long.toString(position.offset() + 1),
                        "epoch",
                        position.epoch());
    }

    /** Whether this connection has got anywhere. */
    boolean hasMoved() {
        return !Objects.equals(position, resumedAt);
    }

    void event(Event event, boolean allTenants) throws InterruptedException {
        boolean wanted = interest.tenant() == null || interest.tenant().equals(event.tenant());
        if (!wanted && !allTenants) {
            throw new Rejection(
                    Reason.FORBIDDEN,
                    "The token is of another tenant than the Interest names. Use one of that tenant.");
        }
        Received first = new Received(event, 1);
        if ((!wanted || settle(first)) && first.offset() > 0) {
            position = new Position(first.epoch(), first.offset());
        }
    }

    /** False if the subscription closed first. A transient event has no place to hold, and gets its five attempts only. */
    private boolean settle(Received first) throws InterruptedException {
        for (Received event = first; ; event = new Received(event.event(), event.attempt() + 1)) {
            Throwable failure = attempt(event);
            if (failure == null) {
                return true;
            }
            LOG.warn("{} failed on offset {}, attempt {}", name, event.offset(), event.attempt(), failure);
            if (event.attempt() >= policy.maxDeliveries() && (setAside(event, failure) || event.offset() == 0)) {
                return true;
            }
            save();
            pause(policy.pauseAfter(event.attempt()));
            if (isStopping()) {
                return false;
            }
        }
    }

    private @Nullable Throwable attempt(Received event) {
        try {
            tracing.process(
                    name, event.event(), Trace.in(event.event()::get), event.attempt(), trace -> handler.handle(event));
            return null;
        } catch (Throwable failure) {
            return failure;
        } finally {
            // A handler may leave its thread's flag set, which must not end the subscription.
            Thread.interrupted();
        }
    }

    private boolean setAside(Received event, Throwable failure) {
        try {
            if (handler.setAside(event, failure)) {
                return true;
            }
            LOG.error(
                    "{} cannot get past offset {} until its handler takes the event or sets it aside",
                    name,
                    event.offset());
        } catch (Throwable e) {
            LOG.error("{} failed to set offset {} aside", name, event.offset(), e);
        }
        return false;
    }

    /** If the handler throws, the position stays, and the next connection tells the loss again. */
    void notice(JsonNode notice) {
        Position next = new Position(
                notice.path(Attributes.EPOCH).asText(),
                notice.path(Attributes.OFFSET).asLong());
        JsonNode data = notice.path("data");
        switch (notice.path(Attributes.TYPE).asText()) {
            case "wadi.gap" ->
                missed(
                        Loss.Kind.GAP,
                        next,
                        "the offsets " + data.path("from").asText() + " to "
                                + data.path("to").asText() + " left the log unseen");
            case "wadi.reset" ->
                missed(
                        Loss.Kind.RESET,
                        next,
                        "the stream was replaced, and any events after offset "
                                + data.path("previousoffset").asText() + " of the old one are gone");
            default -> {}
        }
        position = next;
    }

    private void missed(Loss.Kind kind, Position next, String what) {
        Loss loss = new Loss(kind, next.epoch(), next.offset() + 1, name + " lost its place: " + what + ".");
        LOG.warn("{}", loss.message());
        handler.missed(loss);
    }

    /** A store that does not work is better found at the start than at the next one. */
    void saveStart() {
        if (position != null && !position.equals(saved)) {
            store.save(name, position);
            saved = position;
        }
    }

    void saveIfDue() {
        if (System.nanoTime() - savedAt > SAVE_PERIOD.toNanos()) {
            save();
        }
    }

    /** After a failure the next save tries again; meanwhile a restart would only repeat events. */
    void save() {
        savedAt = System.nanoTime();
        try {
            saveStart();
        } catch (RuntimeException e) {
            LOG.warn("{} cannot save its position: {}", name, e.toString());
        }
    }

    /** Ends early when the subscription closes. */
    @SuppressWarnings("ReturnValueIgnored") // The callers ask isStopping.
    void pause(Duration time) throws InterruptedException {
        stopping.await(time.toMillis(), TimeUnit.MILLISECONDS);
    }

    void stop() {
        stopping.countDown();
    }

    boolean isStopping() {
        return stopping.getCount() == 0;
    }
}
