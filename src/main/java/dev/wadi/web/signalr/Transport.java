package dev.wadi.web.signalr;

import dev.wadi.subscribe.Batch;
import dev.wadi.web.Ending;
import dev.wadi.web.Outbox;

/** Carries a connection's messages to its client, in order. Called on the connection's event loop. */
interface Transport {
    void send(byte[] message);

    /** One Update for each event. */
    void send(Batch batch);

    /** As {@link dev.wadi.subscribe.Sink#backlog}. */
    long backlog();

    Outbox outbox();

    /** What was sent before still goes out, if the client takes it soon. */
    void close(Ending ending);
}
