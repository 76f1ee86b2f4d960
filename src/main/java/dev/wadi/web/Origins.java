package dev.wadi.web;

import dev.wadi.event.Rejection;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Locale;

/** CORS, and the same rule for WebSocket upgrades, which browsers do not guard. Runs before authentication. */
public final class Origins implements Handler<RoutingContext> {
    private final List<String> allowed;
    private final Problems problems;

    public Origins(List<String> allowed, Problems problems) {
        this.allowed = allowed;
        this.problems = problems;
    }

    @Override
    public void handle(RoutingContext context) {
        HttpServerRequest request = context.request();
        String origin = request.getHeader(HttpHeaders.ORIGIN);
        if (origin == null || isOwn(origin, request)) {
            context.next();
            return;
        }
        HttpServerResponse response = context.response().putHeader("Vary", "Origin");
        boolean preflight = request.method().equals(HttpMethod.OPTIONS);
        if (allowed.contains("*") || allowed.contains(origin.toLowerCase(Locale.ROOT))) {
            response.putHeader("Access-Control-Allow-Origin", origin)
                    .putHeader("Access-Control-Allow-Credentials", "true")
                    .putHeader("Access-Control-Expose-Headers", "Link, Retry-After, Wadi-Resume");
            if (preflight) {
                String headers = request.getHeader("Access-Control-Request-Headers");
                response.putHeader("Access-Control-Allow-Methods", "GET, POST, DELETE")
                        .putHeader("Access-Control-Allow-Headers", headers == null ? "" : headers)
                        .putHeader("Access-Control-Max-Age", "600")
                        .setStatusCode(204)
                        .end();
                return;
            }
        } else if (preflight || Requests.isWebSocket(request)) {
            problems.send(
                    response,
                    new Rejection(
                            Rejection.Reason.FORBIDDEN,
                            "The origin " + Rejection.quote(origin) + " is not allowed. Add it to wadi.http.origins."));
            return;
        }
        context.next();
    }

    private static boolean isOwn(String origin, HttpServerRequest request) {
        return origin.replaceFirst("^https?://", "").equalsIgnoreCase(request.getHeader(HttpHeaders.HOST));
    }
}
