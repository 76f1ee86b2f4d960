package dev.wadi.bus;

import io.nats.client.Connection;
import io.nats.client.Dispatcher;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Core NATS, on a connection that belongs to someone else and is left open. */
public final class NatsBus implements Bus {
    private final Connection connection;
    private @Nullable Dispatcher dispatcher;

    public NatsBus(Connection connection) {
        this.connection = connection;
    }

    @Override
    public void listen(String prefix, Consumer<Message> receiver) {
        dispatcher = connection
                .createDispatcher(message -> receiver.accept(new Message(message.getSubject(), message.getData())))
                .subscribe(prefix + ">");
    }

    @Override
    public CompletableFuture<?> send(List<Message> messages) {
        try {
            messages.forEach(message -> connection.publish(message.channel(), message.payload()));
            return CompletableFuture.completedFuture(null);
        } catch (IllegalStateException disconnected) {
            return CompletableFuture.failedFuture(disconnected);
        }
    }

    @Override
    public long maxPayload() {
        return connection.getMaxPayload();
    }

    @Override
    public State state() {
        boolean up = connection.getStatus() == Connection.Status.CONNECTED;
        return new State(up, up ? "Connected to NATS" : "There is no connection to NATS");
    }

    @Override
    public void close() {
        if (dispatcher != null && dispatcher.isActive()) {
            connection.closeDispatcher(dispatcher);
        }
    }
}
