package dev.wadi.publish;

import dev.wadi.bus.Relay;
import dev.wadi.event.Attributes;
import dev.wadi.event.Event;
import dev.wadi.event.Rejection;
import dev.wadi.log.Condition;
import dev.wadi.log.Outgoing;
import dev.wadi.log.Receipt;
import dev.wadi.log.Subjects;
import dev.wadi.log.Trace;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The events of one request on their way through the publish route, and what became of each. */
public final class Publication {
    private final List<Event> events;
    private final boolean batch;
    private final @Nullable Trace trace;
    private final @Nullable Condition condition;
    private final @Nullable Outgoing[] sealed;
    private final @Nullable Receipt[] receipts;
    private boolean transientsSent;

    public Publication(List<Event> events, boolean batch, @Nullable Trace trace, @Nullable Condition condition) {
        if (condition != null) {
            Condition.requireAlone(events.size());
        }
        this.condition = condition;
        this.events = events;
        this.batch = batch;
        this.trace = trace;
        this.sealed = new Outgoing[events.size()];
        this.receipts = new Receipt[events.size()];
    }

    /** As they were decoded. */
    public List<Event> events() {
        return events;
    }

    /** Callers may not publish what looks like a notice. */
    public static Event requireUnreserved(Event event) {
        if (event.type().startsWith(Attributes.RESERVED_TYPES)) {
            throw Rejection.invalid(
                    Attributes.TYPE,
                    "Types that start with '" + Attributes.RESERVED_TYPES + "' are reserved. Use another.");
        }
        return event;
    }

    /** Fixes the final form of the event at an index. One that is never sealed was dropped by the route. */
    public void seal(int index, Event stamped, Subjects subjects) {
        Outgoing event = new Outgoing(stamped, subjects, trace, condition);
        if (stamped.isTransient()) {
            Relay.requireFit(event);
        }
        sealed[index] = event;
    }

    /** A rejection of the event at an index, as the caller should hear it. */
    public Rejection blame(int index, Rejection rejection) {
        return batch ? rejection.atIndex(index) : rejection;
    }

    public List<Outgoing> toStore() {
        return select(false);
    }

    public List<Outgoing> toSend() {
        return select(true);
    }

    /** One receipt for each of {@link #toStore}. */
    public void stored(List<Receipt> given) {
        Iterator<Receipt> next = given.iterator();
        for (int i = 0; i < sealed.length; i++) {
            if (is(sealed[i], false)) {
                receipts[i] = next.next();
            }
        }
    }

    /** All of {@link #toSend} has gone out. */
    public void sent() {
        transientsSent = true;
    }

    public Answer answer() {
        Answer.Builder answer = new Answer.Builder(batch);
        for (int i = 0; i < sealed.length; i++) {
            Outgoing event = sealed[i];
            Receipt receipt = receipts[i];
            if (event == null) {
                answer.dropped(events.get(i).id());
            } else if (receipt != null) {
                answer.stored(event.event().id(), receipt);
            } else if (is(event, true) && transientsSent) {
                answer.sent(event.event().id());
            } else {
                throw new IllegalStateException("The publish route answers without a step to "
                        + (is(event, true) ? "transient:" : "eventlog:"));
            }
        }
        return answer.build();
    }

    private List<Outgoing> select(boolean passing) {
        List<Outgoing> selected = new ArrayList<>();
        for (Outgoing event : sealed) {
            if (event != null && is(event, passing)) {
                selected.add(event);
            }
        }
        return selected;
    }

    private static boolean is(@Nullable Outgoing event, boolean passing) {
        return event != null && event.event().isTransient() == passing;
    }
}
