package dev.wadi.log.jetstream;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.Set;
import java.util.UUID;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * A 2.10 leader notes an identity before it replicates the event, and keeps the note if it then drops the event. Elected
 * again, it calls each retry a duplicate at offset 0 until the duplicate window has passed, by when a retried batch could
 * store its earlier events twice. No other server has the note, so the cure is another leader.
 *
 * <p>Only an identity that went unanswered counts. A tenant can make such notes at will, with a condition that fails.
 */
final class Phantoms {
    private static final Logger LOG = LoggerFactory.getLogger(Phantoms.class);

    /** Past this many, the oldest is forgotten. */
    private static final int MAX_IDENTITIES = 10_000;

    private static final Duration BETWEEN_REQUESTS = Duration.ofSeconds(5);

    private final Set<UUID> unanswered = new LinkedHashSet<>();
    private final EventStream stream;
    private long asked = System.nanoTime() - BETWEEN_REQUESTS.toNanos();

    Phantoms(EventStream stream) {
        this.stream = stream;
    }

    synchronized void unanswered(UUID identity) {
        if (unanswered.add(identity) && unanswered.size() > MAX_IDENTITIES) {
            unanswered.remove(unanswered.iterator().next());
        }
    }

    /** Call it for a duplicate at offset 0. Never blocks. True if the leader may be about to change. */
    synchronized boolean met(UUID identity) {
        if (!unanswered.contains(identity)) {
            return false;
        }
        if (System.nanoTime() - asked >= BETWEEN_REQUESTS.toNanos()) {
            asked = System.nanoTime();
            LOG.warn(
                    "The leader of {} refuses an event that it has not stored, and is asked to step down",
                    stream.name());
            try {
                var connection = stream.publishing().connection();
                connection.publish("$JS.API.STREAM.LEADER.STEPDOWN." + stream.name(), connection.createInbox(), null);
            } catch (IllegalStateException disconnected) {
                // A later retry asks again.
            }
        }
        return true;
    }
}
