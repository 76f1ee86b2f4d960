package dev.wadi.camel.http;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.function.Consumer;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;

/** Lets a step wait for a future without ever continuing its route on the thread that completes that future. */
public final class Await {
    private Await() {}

    /**
     * A route that started from HTTP lets go of its thread; any other has its own, and waits on it.
     *
     * @return what {@link org.apache.camel.AsyncProcessor#process} should
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes both outcomes.
    public static <T> boolean then(
            Exchange exchange, CompletableFuture<T> future, Consumer<T> use, AsyncCallback callback) {
        HttpCall call = HttpCall.of(exchange);
        if (call == null || future.isDone()) {
            finish(exchange, future, use);
            callback.done(true);
            return true;
        }
        future.whenComplete((value, failure) -> call.execute(() -> {
            finish(exchange, future, use);
            callback.done(false);
        }));
        return false;
    }

    private static <T> void finish(Exchange exchange, CompletableFuture<T> future, Consumer<T> use) {
        try {
            use.accept(future.join());
        } catch (RuntimeException e) {
            exchange.setException(e instanceof CompletionException ? e.getCause() : e);
        }
    }
}
