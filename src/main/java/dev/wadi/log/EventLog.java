package dev.wadi.log;

/** One back end, connected. */
public interface EventLog extends AutoCloseable {
    EventWriter writer();

    EventReader reader();

    Consumers consumers();

    /** The id of this back end's health check. */
    String name();

    /** Asks the server; blocks for at most five seconds. */
    Health health();

    record Health(boolean ready, String message) {}

    @Override
    void close();
}
