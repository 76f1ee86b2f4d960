package dev.wadi.subscribe;

/**
 * Where a subscription's events and notices go, in order. Called on the shard's thread only; must take what it is
 * given without blocking, and may close the subscription from within any call.
 */
public interface Sink {
    /** A {@link #backlog} that is not this reader's own: there is no memory for even one more page. */
    long NO_ROOM = Long.MAX_VALUE;

    /** The batch is valid during the call only. */
    void events(Batch batch);

    /** After {@link Notice.Kind#END} the subscription is closed. */
    void notice(Notice notice);

    /**
     * How many bytes must leave before more are welcome; 0 when they are. While it is above 0 the subscription sends
     * no stored event, until {@link Subscription#resume} is called.
     */
    long backlog();

    /** Whether it takes one page of history. Its replay to "now" may then end at any moment before the page does. */
    default boolean isPage() {
        return false;
    }

    /** Once a sink says so, nothing more is read for it. It is told of the end, or else given a checkpoint. */
    default boolean hasEnough() {
        return false;
    }

    /** The backlog has not moved for the stall limit. The subscription is closed; the connection should follow. */
    void stalled();
}
