package dev.wadi.chaos;

/** A client that records what it gets of one tenant's events. */
interface Reader extends AutoCloseable {
    /** The run is over: catch up without further pauses. */
    default void hurry() {}

    void addTo(History history);

    @Override
    void close();
}
