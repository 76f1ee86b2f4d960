package dev.wadi.bus;

import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A bus for one node, inside its process. */
public final class LocalBus implements Bus {
    private volatile Consumer<Message> receiver = message -> {};

    @Override
    public void listen(String prefix, Consumer<Message> receiver) {
        this.receiver = receiver;
    }

    @Override
    public synchronized CompletableFuture<?> send(List<Message> messages) {
        messages.forEach(receiver);
        return CompletableFuture.completedFuture(null);
    }

    @Override
    public State state() {
        return new State(true, "Transient events reach this node alone");
    }

    @Override
    public void close() {}
}
