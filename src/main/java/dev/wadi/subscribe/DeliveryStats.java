package dev.wadi.subscribe;

import java.util.concurrent.atomic.LongAdder;

/** What a node's subscriptions have done so far. */
public final class DeliveryStats {
    /** Open now. */
    public final LongAdder subscriptions = new LongAdder();

    /** Events handed to a sink, counted once for each subscription. */
    public final LongAdder delivered = new LongAdder();

    /** Times that a live subscription was too slow and went back to history. */
    public final LongAdder fellBehind = new LongAdder();

    public final LongAdder gaps = new LongAdder();
    public final LongAdder resets = new LongAdder();

    /** Pages that subscriptions read from the log. */
    public final LongAdder pages = new LongAdder();

    /** Events that the deliver route did not hand over, and that were read from the log instead. */
    public final LongAdder filled = new LongAdder();

    /** Transient events that a full shard or a slow subscriber did not get. */
    public final LongAdder transientDropped = new LongAdder();

    volatile long lag;

    /** How many offsets the node's feed is behind the log. */
    public long lag() {
        return lag;
    }
}
