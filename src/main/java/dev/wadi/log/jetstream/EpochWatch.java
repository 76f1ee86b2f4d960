package dev.wadi.log.jetstream;

import dev.wadi.event.Rejection;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Gives receipts their epoch, which acknowledgements do not carry. The stream is looked at again only when there is a
 * sign that it was replaced; that also creates it if it is gone.
 */
final class EpochWatch {
    /** How long a receipt waits for such a look before it goes out with the epoch last seen. */
    private static final long PATIENCE_MILLIS = 500;

    private final EventStream stream;
    private final Executor background;
    private final AtomicLong highest = new AtomicLong();
    private volatile CompletableFuture<Boolean> look = CompletableFuture.completedFuture(true);
    private @Nullable CompletableFuture<Boolean> queued;

    EpochWatch(EventStream stream, Executor background) {
        this.stream = stream;
        this.background = background;
        stream.publishing().onChange(this::doubt);
    }

    long highestOffset() {
        return highest.get();
    }

    synchronized void doubt() {
        if (queued == null) {
            CompletableFuture<Boolean> next = new CompletableFuture<>();
            try {
                background.execute(() -> lookAgain(next));
                queued = next;
                look = next.completeOnTimeout(false, PATIENCE_MILLIS, TimeUnit.MILLISECONDS);
            } catch (RejectedExecutionException closed) {
                next.complete(false);
            }
        }
    }

    /**
     * @param offset of a newly stored event, or 0
     * @param highestBefore {@link #highestOffset} before that event was sent; only a new stream fails to pass it
     */
    @SuppressWarnings("FutureReturnValueIgnored") // A look never fails.
    void confirm(long offset, long highestBefore, Consumer<String> receiver) {
        if (offset > 0 && offset <= highestBefore) {
            highest.set(offset);
            doubt();
        } else {
            highest.accumulateAndGet(offset, Math::max);
        }
        look.thenRun(() -> receiver.accept(stream.epoch()));
    }

    private void lookAgain(CompletableFuture<Boolean> done) {
        synchronized (this) {
            queued = null;
        }
        try {
            stream.bounds();
            done.complete(true);
        } catch (Rejection e) {
            done.complete(false);
        }
    }
}
