package dev.wadi.log.kafka;

import dev.wadi.log.Daemons;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A thread that repeats a step until it is closed, pausing after a failure and telling of each new one once. */
final class Loop implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(Loop.class);
    private static final long RETRY_MILLIS = 250;

    interface Step {
        void run() throws InterruptedException;
    }

    private final Thread thread;
    private volatile boolean closed;
    private boolean failing;

    /** @param atEnd runs on the same thread */
    Loop(String name, Step step, Runnable atEnd) {
        thread = Daemons.named("wadi-kafka-" + name).newThread(() -> {
            try {
                while (!closed) {
                    attempt(name, step);
                }
            } catch (InterruptedException e) {
                LOG.debug("{} was interrupted", name);
            } finally {
                atEnd.run();
            }
        });
    }

    void start() {
        thread.start();
    }

    private void attempt(String name, Step step) throws InterruptedException {
        try {
            step.run();
            failing = false;
        } catch (RuntimeException e) {
            if (!failing && !closed) {
                LOG.warn("The reader {} waits: {}", name, e.getMessage());
            }
            failing = true;
            TimeUnit.MILLISECONDS.sleep(RETRY_MILLIS);
        }
    }

    /** Breaks off the step in hand. */
    @Override
    public void close() {
        closed = true;
        thread.interrupt();
        finish();
    }

    /** Lets the step in hand end. */
    void finish() {
        closed = true;
        try {
            thread.join(Clients.PATIENCE.toMillis());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
