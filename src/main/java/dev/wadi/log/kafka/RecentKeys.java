package dev.wadi.log.kafka;

import java.security.SecureRandom;
import java.util.UUID;

/**
 * The identities of the latest offsets, in a ring with hash chains. The oldest are overwritten and never removed, and
 * there is no object for each: a map of them took most of a record's time and three times the memory.
 */
final class RecentKeys {
    /** Publishers can choose their identities, but not their chains. */
    private static final long SALT = new SecureRandom().nextLong() | 1;

    /** For each offset: the identity's two halves, the offset itself, and the offset before it in its chain. */
    private final long[] ring;

    private final long[] newest;
    private final int mask;

    /** Holds at least so many offsets. */
    RecentKeys(int capacity) {
        this.mask = (Integer.highestOneBit(capacity - 1) << 1) - 1;
        this.ring = new long[4 * (mask + 1)];
        this.newest = new long[mask + 1];
    }

    int capacity() {
        return mask + 1;
    }

    /** Offsets must rise from call to call. */
    void add(UUID identity, long offset) {
        int at = place(offset);
        int chain = chain(identity);
        ring[at] = identity.getMostSignificantBits();
        ring[at + 1] = identity.getLeastSignificantBits();
        ring[at + 2] = offset;
        ring[at + 3] = newest[chain];
        newest[chain] = offset;
    }

    /** The latest offset of an identity that lies after the given one, or 0. */
    long find(UUID identity, long after) {
        long offset = newest[chain(identity)];
        while (offset > after && ring[place(offset) + 2] == offset) {
            int at = place(offset);
            if (ring[at] == identity.getMostSignificantBits() && ring[at + 1] == identity.getLeastSignificantBits()) {
                return offset;
            }
            offset = ring[at + 3];
        }
        return 0;
    }

    private int place(long offset) {
        return 4 * (int) (offset & mask);
    }

    private int chain(UUID identity) {
        return (int) (((identity.getMostSignificantBits() ^ identity.getLeastSignificantBits()) * SALT) >>> 40) & mask;
    }
}
