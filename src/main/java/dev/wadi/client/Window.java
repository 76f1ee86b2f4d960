package dev.wadi.client;

import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;

/** Bounds what is sent and unanswered, by making the caller wait. */
final class Window {
    static final long BYTES = 4 << 20;

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    /** Whether this thread is running a publish's callbacks. It brings all answers, so it can never wait for one. */
    private static final ThreadLocal<Boolean> ANSWERING = ThreadLocal.withInitial(() -> false);

    private long used;
    private boolean closed;

    /** Sends once there is room. The wait ends with {@code OVERLOADED} after 30 seconds. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes both outcomes.
    <T> CompletableFuture<T> send(long weight, Supplier<CompletableFuture<T>> request) {
        enter(weight);
        CompletableFuture<T> answer;
        try {
            answer = request.get();
        } catch (RuntimeException e) {
            answer = CompletableFuture.failedFuture(e);
        }
        CompletableFuture<T> result = new CompletableFuture<>();
        answer.whenComplete((value, failure) -> {
            leave(weight);
            boolean nested = ANSWERING.get();
            ANSWERING.set(true);
            if (failure == null) {
                result.complete(value);
            } else {
                result.completeExceptionally(failure instanceof CompletionException ? failure.getCause() : failure);
            }
            ANSWERING.set(nested);
        });
        return result;
    }

    /** Blocks for a publish's outcome. */
    static <T> T await(Supplier<CompletableFuture<T>> publish) {
        if (ANSWERING.get()) {
            throw new IllegalStateException("A publish's callback cannot wait for another. Use publishAsync there.");
        }
        try {
            return publish.get().get();
        } catch (ExecutionException e) {
            throw e.getCause() instanceof RuntimeException cause ? cause : new IllegalStateException(e);
        } catch (InterruptedException e) {
            throw interrupted();
        }
    }

    private synchronized void enter(long weight) {
        if (closed) {
            throw new IllegalStateException("The client is closed.");
        }
        // A callback takes the room that its own publish has just left, and is refused only far beyond that.
        if (ANSWERING.get() ? used >= 2 * BYTES : !awaitBelow(BYTES)) {
            throw new Rejection(Reason.OVERLOADED, "Too many publishes are unanswered. Slow down and retry.");
        }
        used += weight;
    }

    /** Wakes the callers when it is half empty, as waking them for each answer would cost more than a publish. */
    private synchronized void leave(long weight) {
        used -= weight;
        if (used <= BYTES / 2) {
            notifyAll();
        }
    }

    /** Refuses new publishes, and waits for the others. */
    synchronized void close() {
        closed = true;
        if (!ANSWERING.get()) {
            awaitBelow(1);
        }
    }

    private synchronized boolean awaitBelow(long limit) {
        long deadline = used < limit ? 0 : System.nanoTime() + PATIENCE.toNanos();
        try {
            while (used >= limit && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return used < limit;
    }

    static Rejection interrupted() {
        Thread.currentThread().interrupt();
        return new Rejection(Reason.UNAVAILABLE, "The thread was interrupted while it waited for an answer.");
    }
}
