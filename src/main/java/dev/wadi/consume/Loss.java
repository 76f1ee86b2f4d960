package dev.wadi.consume;

/** Something that happened to a consumer's place in the log. It goes on at the offset {@code next} of {@code epoch}. */
public record Loss(Kind kind, String epoch, long next, String message) {
    public enum Kind {
        /** Offsets left the log before the consumer was seen to have settled them. */
        GAP,
        /** The log was replaced, and what was unsettled in the old one is gone. */
        RESET,
        /** The consumer was removed and has been made anew. Nothing is missed, but events may repeat. */
        RECREATED
    }
}
