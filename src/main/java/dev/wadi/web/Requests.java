package dev.wadi.web;

import dev.wadi.event.Rejection;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.impl.HttpServerConnection;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** What the wire protocols need of a request beyond Vert.x's own interface. */
public final class Requests {
    private Requests() {}

    public static Channel channel(HttpServerRequest request) {
        return ((HttpServerConnection) request.connection()).channel();
    }

    public static EventLoop loop(HttpServerRequest request) {
        return channel(request).eventLoop();
    }

    public static boolean isWebSocket(HttpServerRequest request) {
        return "websocket".equalsIgnoreCase(request.getHeader(HttpHeaders.UPGRADE));
    }

    /** The query, with names in any letter case and a semicolon as plain text. */
    public static MultiMap parameters(HttpServerRequest request) {
        try {
            return request.params(true);
        } catch (IllegalArgumentException e) {
            throw Rejection.invalid("query", "The query is not percent-encoded correctly. Write a literal % as %25.");
        }
    }

    /** Continues on an event loop. Whatever the future or the continuation throws goes to the failure handler. */
    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes both outcomes.
    public static <T> void then(
            EventLoop loop, CompletableFuture<T> future, Consumer<T> next, Consumer<Throwable> failed) {
        future.whenCompleteAsync(
                (value, failure) -> {
                    try {
                        if (failure == null) {
                            next.accept(value);
                        } else {
                            failed.accept(failure);
                        }
                    } catch (RuntimeException e) {
                        failed.accept(e);
                    }
                },
                loop);
    }
}
