package dev.wadi.chaos;

import java.util.List;
import java.util.Set;

/**
 * What the clients of a run saw, and what the log held at its end.
 *
 * @param acknowledged the events of each request, in its order, with the offsets of its answer
 */
record History(
        List<Seen> log, List<List<Seen>> acknowledged, List<Subscription> subscriptions, List<Consumer> consumers) {

    /** An event. Tenants use the same ids, so that one's could suppress another's. */
    record Seen(long offset, String tenant, long id) {}

    /**
     * A reader that is promised each of its tenant's events once and in order.
     *
     * @param transients those of each connection. One that a node has delivered may still be on its way to the next
     * @param losses its gap and reset notices, for which a log that loses nothing gives no cause
     */
    record Subscription(
            String name, String tenant, List<Seen> events, List<List<Seen>> transients, List<String> losses) {}

    /** A reader that is promised each of its tenant's events at least once, or else a dead letter. */
    record Consumer(String name, String tenant, List<Seen> handled, Set<Long> deadLetters, List<String> losses) {}
}
