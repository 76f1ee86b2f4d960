package dev.wadi.web;

/** What the gateway keeps for one reader until that reader takes it. */
public interface Outbox {
    /** A byte in a growing buffer on the heap counts for this many, since it is scarcer and is copied on its way. */
    int HEAP_FACTOR = 4;

    /** In bytes of memory. */
    long unsent();

    /** Changes when the reader takes a part of a buffer, which frees no memory yet. */
    long progress();

    /** Drops it all, and the socket with it. */
    void cut();
}
