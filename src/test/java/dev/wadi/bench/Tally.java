package dev.wadi.bench;

/** Stands for a set of events by their count and a checksum, so that a repeat cannot hide a loss. */
final class Tally {
    private long count;
    private long checksum;

    void add(int number) {
        long mixed = number * 0x9e3779b97f4a7c15L;
        checksum += mixed ^ mixed >>> 29;
        count++;
    }

    long count() {
        return count;
    }

    void requireSameAs(Tally sent) {
        if (count != sent.count) {
            throw new IllegalStateException("a subscriber got " + count + " of its " + sent.count + " events");
        }
        if (checksum != sent.checksum) {
            throw new IllegalStateException("a subscriber got other events than were sent to it");
        }
    }
}
