package dev.wadi.log.jetstream;

import java.util.HashSet;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Whether the server or the node picks a scan's messages out. For each message that it delivers, nats-server 2.10 walks
 * all nearby subjects that a wildcard matches, so a busy tenant with many resources is read far faster without a filter.
 * The choice changes once the other way would have saved more than a change costs.
 */
final class FilterChoice {
    /** Costs are in microseconds, as measured. Only their proportions matter. */
    private static final double MESSAGE = 4;

    private static final double BYTE = 0.001;
    private static final double SUBJECT = 0.1;

    /** With more than this, a slice is so dense that the choice is plain, or too sparse for them to be nearby. */
    private static final int MAX_SUBJECTS = 1024;

    private final Set<String> subjects = new HashSet<>();
    private boolean filters = true;
    private double changeCost = 2000;
    private double regret;

    boolean filters() {
        return filters;
    }

    /**
     * @param subject null for a message outside the slice
     * @param offsets how far the message took the scan
     */
    boolean changesAfter(@Nullable String subject, int size, long offsets) {
        if (subject != null && subjects.size() < MAX_SUBJECTS) {
            subjects.add(subject);
        }
        double one = MESSAGE + BYTE * size;
        double filtered = subject == null ? 0 : one + SUBJECT * subjects.size();
        double unfiltered = one * (double) offsets;
        regret = Math.max(0, regret + (filters ? filtered - unfiltered : unfiltered - filtered));
        if (regret < changeCost) {
            return false;
        }
        filters = !filters;
        regret = 0;
        // So that a log on which each choice looks wrong ends the changes.
        changeCost *= 2;
        return true;
    }
}
