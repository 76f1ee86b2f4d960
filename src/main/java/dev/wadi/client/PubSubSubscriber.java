package dev.wadi.client;

import java.io.IOException;

/**
 * Receives events, on the path that {@code eventing.transport} chooses. Each stored event comes at least once, through
 * outages and restarts, or the handler is told what it missed. Safe for any thread.
 */
public interface PubSubSubscriber extends AutoCloseable {
    /** On the direct path, waits out a NATS server that is still starting. */
    static PubSubSubscriber connect(ClientConfig config) throws IOException, InterruptedException {
        return new Subscriptions(config);
    }

    /**
     * Goes on where this service left off, and from then on reconnects by itself. Whatever is published after this
     * returns will arrive.
     *
     * @throws Rejection if the subscription is refused, or cannot be made within about 20 seconds
     */
    Subscription subscribe(Interest interest, EventHandler handler);

    /** Closes every subscription. */
    @Override
    void close();

    interface Subscription extends AutoCloseable {
        /** Gives the event in hand five seconds to finish, and stores the position. */
        @Override
        void close();
    }
}
