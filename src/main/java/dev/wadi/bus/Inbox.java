package dev.wadi.bus;

import dev.wadi.event.Event;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The transient events that wait for one reader, in the order in which the bus brought them. */
public final class Inbox implements AutoCloseable {
    /** Past this, further events are dropped and counted. */
    private static final long MAX_BYTES = 32 << 20;

    /** One without an event ends the queue. */
    private record Waiting(@Nullable Event event, long weight) {}

    private final BlockingQueue<Waiting> queue = new LinkedBlockingQueue<>();
    private final AtomicLong bytes = new AtomicLong();
    private final Consumer<Inbox> onClose;

    Inbox(Consumer<Inbox> onClose) {
        this.onClose = onClose;
    }

    boolean offer(Event event, long weight) {
        if (bytes.get() > MAX_BYTES) {
            return false;
        }
        bytes.addAndGet(weight);
        return queue.add(new Waiting(event, weight));
    }

    /** Waits for the next event. Null once the inbox is closed and all that came before has been taken. */
    public @Nullable Event take() throws InterruptedException {
        Waiting next = queue.take();
        bytes.addAndGet(-next.weight());
        return next.event();
    }

    @Override
    public void close() {
        onClose.accept(this);
        queue.add(new Waiting(null, 0));
    }
}
