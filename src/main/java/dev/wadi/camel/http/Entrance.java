package dev.wadi.camel.http;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/** Counts the requests in one route, and keeps new ones out while that route is held or stopped. */
final class Entrance {
    private final AtomicInteger inside = new AtomicInteger();

    /** Null while open. Otherwise it completes when those kept out should look for a route again. */
    private volatile @Nullable CompletableFuture<Void> shut;

    private boolean stopped;

    /** Null if the request is in, and must then {@link #leave}; else what it has to wait for. */
    @Nullable
    CompletableFuture<Void> enter() {
        // Counted first, so that whoever shuts the entrance and then finds it empty has missed nobody.
        inside.incrementAndGet();
        CompletableFuture<Void> wait = shut;
        if (wait != null) {
            leave();
        }
        return wait;
    }

    void leave() {
        inside.decrementAndGet();
    }

    boolean isBusy() {
        return inside.get() > 0;
    }

    boolean isOpen() {
        return shut == null;
    }

    synchronized void hold() {
        if (shut == null) {
            shut = new CompletableFuture<>();
        }
    }

    synchronized void release() {
        CompletableFuture<Void> wait = shut;
        if (!stopped) {
            shut = null;
        }
        if (wait != null) {
            wait.complete(null);
        }
    }

    synchronized void start() {
        stopped = false;
        release();
    }

    /** The result completes at once, unless the entrance is held. */
    synchronized CompletableFuture<Void> stop() {
        stopped = true;
        CompletableFuture<Void> wait = shut == null ? CompletableFuture.completedFuture(null) : shut;
        shut = wait;
        return wait;
    }
}
