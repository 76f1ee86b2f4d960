package dev.wadi.client;

import org.jspecify.annotations.Nullable;

/** Where subscriptions keep their positions, each under its name. Must be safe for any thread. */
public interface OffsetStore {
    /** Every event up to this offset is settled, by whichever replica. */
    record Position(String epoch, long offset) {}

    /** Null if nothing was saved. A store that cannot tell must throw, or events would be passed over. */
    @Nullable
    Position load(String subscription);

    /** Called about once a second while the position moves, and when the subscription closes. */
    void save(String subscription, Position position);
}
