package dev.wadi.testing;

import java.util.concurrent.CompletableFuture;

/** Holds a client's reading thread while the client is paused. */
public final class Valve {
    private volatile CompletableFuture<Void> opened = CompletableFuture.completedFuture(null);

    public void shut() {
        opened = new CompletableFuture<>();
    }

    public void open() {
        opened.complete(null);
    }

    public void pass() {
        opened.join();
    }
}
