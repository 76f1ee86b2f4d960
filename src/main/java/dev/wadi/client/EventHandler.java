package dev.wadi.client;

import dev.wadi.consume.Loss;

/** What a subscription does with its events. It gets one event at a time, and may block. */
@FunctionalInterface
public interface EventHandler {
    /** Returning settles the event. Throwing asks for it again after a pause. */
    void handle(Received event) throws Exception;

    /**
     * Hears of a {@code GAP} or a {@code RESET}, which is logged in any case. Delivery goes on behind it. May be called
     * on another thread than {@link #handle}.
     */
    default void missed(Loss loss) {}

    /**
     * The gateway has no dead letters for its subscribers, so an event that keeps failing there holds up all later ones.
     * From its fifth failure on, this is asked whether to pass over it. The direct path never asks.
     *
     * @return true once the application has dealt with the event in some other way
     */
    default boolean setAside(Received event, Throwable failure) throws Exception {
        return false;
    }
}
