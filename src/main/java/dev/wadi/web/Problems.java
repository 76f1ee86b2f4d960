package dev.wadi.web;

import dev.wadi.event.Json;
import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.Router;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.LongAdder;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Every failure over HTTP, as RFC 9457 problem JSON. */
public final class Problems {
    private static final Logger LOG = LoggerFactory.getLogger(Problems.class);

    private final Map<Reason, LongAdder> sent = new ConcurrentHashMap<>();

    /** What the caller may know of a failure. One that is not a rejection is logged, and its details stay there. */
    public static Rejection explain(Throwable failure) {
        Rejection rejection = Rejection.in(failure);
        if (rejection != null) {
            return rejection;
        }
        LOG.error("A request failed", failure);
        return new Rejection(Reason.FAILED, "The gateway failed on this request. Its log has the cause.");
    }

    public void send(HttpServerResponse response, Throwable failure) {
        Rejection rejection = explain(failure);
        if (response.headWritten() || response.closed()) {
            return;
        }
        Reason reason = rejection.reason();
        count(reason).increment();
        Map<String, Object> problem = new LinkedHashMap<>();
        problem.put(
                "type",
                "urn:wadi:problem:" + reason.name().toLowerCase(Locale.ROOT).replace('_', '-'));
        problem.put("title", reason.title());
        problem.put("status", reason.status());
        problem.put("detail", rejection.getMessage());
        problem.putAll(rejection.details());
        if (reason.retryable()) {
            response.putHeader("Retry-After", rejection.details().getOrDefault(Rejection.RETRY_AFTER, "1"));
        }
        if (reason == Reason.UNAUTHENTICATED) {
            response.putHeader("WWW-Authenticate", "Bearer");
        }
        response.setStatusCode(reason.status())
                .putHeader("Content-Type", "application/problem+json")
                .end(Buffer.buffer(Json.bytes(problem)));
    }

    /** Gives the router's own failures the same shape. */
    public Router install(Router router) {
        answer(router, Reason.INVALID, "The URL is malformed. Percent-encode its special characters.");
        answer(router, Reason.NOT_FOUND, "There is nothing at this path.");
        answer(router, Reason.WRONG_METHOD, "This path does not take this method.");
        answer(router, Reason.NOT_ACCEPTABLE, "This path produces no type that the Accept header names.");
        answer(router, Reason.WRONG_TYPE, "This path does not take this Content-Type.");
        return router.errorHandler(Reason.FAILED.status(), context -> send(context.response(), context.failure()));
    }

    public LongAdder count(Reason reason) {
        return sent.computeIfAbsent(reason, first -> new LongAdder());
    }

    private void answer(Router router, Reason reason, String message) {
        router.errorHandler(reason.status(), context -> send(context.response(), new Rejection(reason, message)));
    }
}
