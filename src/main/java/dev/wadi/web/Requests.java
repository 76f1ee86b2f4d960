package dev.wadi.web;

import dev.wadi.event.Text;
import io.netty.channel.Channel;
import io.netty.channel.EventLoop;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpConnection;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.impl.HttpServerConnection;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** What the wire protocols need of a request beyond Vert.x's own interface. */
public final class Requests {
    private Requests() {}

    public static Channel channel(HttpServerRequest request) {
        return channel(request.connection());
    }

    static Channel channel(HttpConnection connection) {
        return ((HttpServerConnection) connection).channel();
    }

    /** Roughly the memory that its URL and headers take. */
    static long headBytes(HttpServerRequest request) {
        long bytes = 2L * request.uri().length();
        for (Map.Entry<String, String> header : request.headers()) {
            bytes += 128 + header.getKey().length() + header.getValue().length();
        }
        return bytes;
    }

    public static EventLoop loop(HttpServerRequest request) {
        return channel(request).eventLoop();
    }

    public static boolean isWebSocket(HttpServerRequest request) {
        return "websocket".equalsIgnoreCase(request.getHeader(HttpHeaders.UPGRADE));
    }

    /**
     * The query, with names in any letter case. Vert.x's own reading takes the UTF-8 that curl leaves unencoded for
     * Latin-1 and replaces broken escapes, which would name another type or tenant without a word.
     */
    public static MultiMap parameters(HttpServerRequest request) {
        MultiMap parameters = MultiMap.caseInsensitiveMultiMap();
        for (String pair : Objects.requireNonNullElse(request.query(), "").split("&", -1)) {
            String[] parts = pair.replace('+', ' ').split("=", 2);
            if (!pair.isEmpty()) {
                parameters.add(
                        Text.percentDecode(parts[0], "query"),
                        parts.length == 1 ? "" : Text.percentDecode(parts[1], "query"));
            }
        }
        return parameters;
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
