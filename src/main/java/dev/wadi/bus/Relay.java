package dev.wadi.bus;

import dev.wadi.event.Attributes;
import dev.wadi.event.Event;
import dev.wadi.event.EventParser;
import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import dev.wadi.log.Backlog;
import dev.wadi.log.Outgoing;
import dev.wadi.log.Subjects;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.atomic.LongAdder;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * One node's transient events, out to a bus and in from it.
 *
 * <p>The bus's copy of a node's own event is never read or delivered. It is the only acknowledgement that pub/sub has,
 * and marks the place in the bus's order at which the original goes to this node's inboxes.
 */
public final class Relay implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Relay.class);
    private static final int MAX_PAYLOAD_BYTES = 1 << 20;
    private static final int BOOKKEEPING_BYTES = 1024;
    private static final long CONFIRM_MILLIS = 3000;

    /** Counts of events since the start. */
    public static final class Stats {
        public final LongAdder sent = new LongAdder();
        public final LongAdder failed = new LongAdder();
        public final LongAdder received = new LongAdder();
        public final LongAdder unreadable = new LongAdder();
        public final LongAdder overflowed = new LongAdder();
    }

    private record Unconfirmed(Event event, Runnable confirm) {}

    private final Map<String, Unconfirmed> unconfirmed = new ConcurrentHashMap<>();
    private final List<Inbox> inboxes = new CopyOnWriteArrayList<>();
    private final AtomicLong serials = new AtomicLong();
    private final AtomicLong inFlight = new AtomicLong();
    private final Stats stats = new Stats();
    private final Bus bus;
    private final Channels channels;
    private final Subjects subjects;
    private final String ownLabels;

    /** Takes the bus over. */
    public Relay(Bus bus, Channels channels, Subjects subjects, String node) {
        this.bus = bus;
        this.channels = channels;
        this.subjects = subjects;
        this.ownLabels = node + "/";
        bus.listen(channels.prefix(), this::receive);
    }

    /** Refuses an event that no bus takes. */
    public static void requireFit(Outgoing event) {
        event.requireFit(Envelope.MAX_LABEL_BYTES, MAX_PAYLOAD_BYTES);
    }

    /** The event as subscribers get it: marked transient, and with no place in the log to resume from. */
    public static Event asTransient(Event event, String tenant) {
        Map<String, @Nullable Object> stamps = new HashMap<>();
        stamps.put(Attributes.TENANT, tenant);
        stamps.put(Attributes.OFFSET, null);
        stamps.put(Attributes.EPOCH, null);
        if (!event.isTransient()) {
            stamps.put(Attributes.TRANSIENT, true);
        }
        return event.with(stamps);
    }

    /**
     * Sends the events in order, and completes once the bus has carried them all. Never blocks.
     *
     * <p>Fails with a {@link Rejection}. If that is {@code UNAVAILABLE}, any of the events may have reached any node.
     */
    public CompletableFuture<Void> send(List<Outgoing> events) {
        long weight = 0;
        try {
            for (Outgoing event : events) {
                event.requireFit(Envelope.MAX_LABEL_BYTES, Math.min(MAX_PAYLOAD_BYTES, bus.maxPayload()));
                weight += event.json().length + BOOKKEEPING_BYTES;
            }
        } catch (Rejection e) {
            return CompletableFuture.failedFuture(e);
        }
        if (inFlight.getAndAdd(weight) > Backlog.MAX_BYTES) {
            inFlight.addAndGet(-weight);
            return CompletableFuture.failedFuture(new Rejection(
                    Reason.OVERLOADED, "Too many transient events are waiting for the bus. Slow down and retry."));
        }
        return carry(events, weight);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The failure goes on to the caller's future.
    private CompletableFuture<Void> carry(List<Outgoing> events, long weight) {
        CompletableFuture<Void> carried = new CompletableFuture<>();
        AtomicInteger remaining = new AtomicInteger(events.size() + 1);
        Runnable confirm = () -> {
            if (remaining.decrementAndGet() == 0) {
                carried.complete(null);
            }
        };
        List<String> labels = new ArrayList<>();
        List<Bus.Message> messages = new ArrayList<>();
        for (Outgoing event : events) {
            String label = ownLabels + serials.incrementAndGet();
            labels.add(label);
            messages.add(new Bus.Message(channels.of(event.event()), Envelope.wrap(label, event.json())));
            unconfirmed.put(label, new Unconfirmed(event.event(), confirm));
        }
        bus.send(messages).whenComplete((done, failure) -> {
            if (failure == null) {
                confirm.run();
            } else {
                carried.completeExceptionally(failure);
            }
        });
        return carried.orTimeout(CONFIRM_MILLIS, TimeUnit.MILLISECONDS).handle((done, failure) -> {
            labels.forEach(unconfirmed::remove);
            inFlight.addAndGet(-weight);
            (failure == null ? stats.sent : stats.failed).add(labels.size());
            if (failure != null) {
                if (bus.state().up()) {
                    warn(stats.failed, "The bus is connected but did not carry an event: " + failure);
                }
                throw new Rejection(
                        Reason.UNAVAILABLE,
                        "The bus for transient events did not confirm the publish. Retry, or publish a stored event.");
            }
            return null;
        });
    }

    /** Every transient event of every node from now on, until the inbox is closed. */
    public Inbox open() {
        Inbox inbox = new Inbox(inboxes::remove);
        inboxes.add(inbox);
        return inbox;
    }

    public Bus.State state() {
        return bus.state();
    }

    public Stats stats() {
        return stats;
    }

    @Override
    public void close() {
        bus.close();
    }

    private void receive(Bus.Message message) {
        String label = Envelope.label(message.payload());
        if (label.startsWith(ownLabels)) {
            Unconfirmed own = unconfirmed.remove(label);
            if (own != null) {
                deliver(own.event(), message);
                own.confirm().run();
            }
            return;
        }
        try {
            Event event = read(message);
            stats.received.increment();
            deliver(event, message);
        } catch (Rejection e) {
            stats.unreadable.increment();
            warn(
                    stats.unreadable,
                    "Skipped a message on " + Rejection.quote(message.channel()) + ": " + e.getMessage());
        }
    }

    /** Any client of the bus can write to it, so an event is held to the rules of a stored one. */
    private Event read(Bus.Message message) {
        if (message.payload().length > MAX_PAYLOAD_BYTES) {
            throw Rejection.invalid("body", "It has more than " + MAX_PAYLOAD_BYTES + " bytes.");
        }
        Event event = EventParser.ACCEPTED.structured(Envelope.json(message.payload()));
        if (event.tenant().isEmpty()) {
            throw Rejection.invalid(Attributes.TENANT, "It has no '" + Attributes.TENANT + "'.");
        }
        subjects.of(event); // Refuses a tenant, type or resource that is too long.
        if (!channels.carries(message.channel(), event)) {
            throw Rejection.invalid(Attributes.TYPE, "Its type puts it on " + channels.of(event) + ".");
        }
        return asTransient(event, event.tenant());
    }

    private void deliver(Event event, Bus.Message carrier) {
        for (Inbox inbox : inboxes) {
            if (!inbox.offer(event, carrier.payload().length + BOOKKEEPING_BYTES)) {
                stats.overflowed.increment();
            }
        }
    }

    /** Ever more rarely, so that a flood of faults does not become a flood of lines. */
    private static void warn(LongAdder faults, String message) {
        long count = faults.sum();
        if (count <= 100 || Long.bitCount(count) == 1) {
            LOG.warn("{}", message);
        }
    }
}
