package dev.wadi.consume;

import dev.wadi.log.Entry;

/** What a consumer does with its events. */
public interface Handler {
    /**
     * Returning settles the event, and throwing asks for it again. May block for any time.
     *
     * @param attempt 1 for the first delivery
     */
    void handle(Entry entry, int attempt) throws Exception;

    /** Hears of a loss, which is logged and counted in any case. Called on the consumer's own timer, or as it starts. */
    default void missed(Loss loss) {}
}
