package dev.wadi.camel.http;

import dev.wadi.event.Rejection;
import dev.wadi.web.Requests;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpMethod;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.TreeSet;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePattern;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.ValidationException;
import org.apache.camel.component.platform.http.PlatformHttpEndpoint;
import org.apache.camel.component.platform.http.spi.PlatformHttpConsumer;
import org.apache.camel.model.ProcessDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.DefaultConsumer;
import org.apache.camel.util.CollectionHelper;
import org.jspecify.annotations.Nullable;

/** Runs a route for each request at a path, without holding a thread while the route waits. */
final class HttpConsumer extends DefaultConsumer implements PlatformHttpConsumer {
    /** The only headers that a route can put in its answer, beside Content-Type. A request cannot supply them. */
    private static final List<String> ANSWER_HEADERS = List.of(
            "Location",
            "Link",
            "ETag",
            "Cache-Control",
            "Retry-After",
            "Content-Disposition",
            "Content-Security-Policy");

    private static final TreeSet<String> NOT_FROM_REQUEST = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    static {
        NOT_FROM_REQUEST.addAll(ANSWER_HEADERS);
        NOT_FROM_REQUEST.addAll(
                List.of("Host", "Connection", "Content-Length", "Transfer-Encoding", "Expect", "Upgrade"));
    }

    private final HttpEngine engine;
    private io.vertx.ext.web.@Nullable Route registration;

    HttpConsumer(PlatformHttpEndpoint endpoint, Processor processor, HttpEngine engine) {
        super(endpoint, processor);
        this.engine = engine;
    }

    @Override
    public PlatformHttpEndpoint getEndpoint() {
        return (PlatformHttpEndpoint) super.getEndpoint();
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        PlatformHttpEndpoint endpoint = getEndpoint();
        String path = ("/" + endpoint.getPath()).replaceFirst("^/+", "/").replaceAll("\\{([^/}]+)}", ":$1");
        var added = engine.router.route(endpoint.isMatchOnUriPrefix() ? path + "*" : path);
        if (endpoint.getHttpMethodRestrict() != null) {
            for (String method : endpoint.getHttpMethodRestrict().split(",", -1)) {
                added.method(HttpMethod.valueOf(method.strip().toUpperCase(Locale.ROOT)));
            }
        }
        Route route = endpoint.getCamelContext().getRoutes().stream()
                .filter(candidate -> endpoint.equals(candidate.getEndpoint()))
                .findFirst()
                .orElseThrow();
        boolean guarded = startsByAuthenticating(route);
        registration = added.handler(context -> handle(context, route, guarded));
    }

    @Override
    protected void doStop() throws Exception {
        if (registration != null) {
            registration.remove();
        }
        super.doStop();
    }

    /** That step reads the body itself, once it knows the caller. */
    private static boolean startsByAuthenticating(Route route) {
        return ((RouteDefinition) route.getRoute())
                                .getOutputs().stream()
                                        .filter(step -> !step.isAbstract())
                                        .findFirst()
                                        .orElse(null)
                        instanceof ProcessDefinition first
                && Authenticate.NAME.equals(first.getRef());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The callback takes both outcomes.
    private void handle(RoutingContext context, Route route, boolean guarded) {
        HttpServerRequest http = context.request();
        HttpCall call = new HttpCall(http, engine, route);
        // InOut copies the message at the end of every pipeline, and no inline step can tell the two patterns apart.
        Exchange exchange = getEndpoint()
                .createExchange(engine.inlineRoutes.isInline(route) ? ExchangePattern.InOnly : ExchangePattern.InOut);
        exchange.setProperty(HttpCall.PROPERTY, call);
        try {
            call.admit();
            copyHeaders(context, exchange.getIn().getHeaders());
        } catch (Rejection e) {
            fail(call, http, e);
            return;
        }
        Runnable run = () -> getAsyncProcessor().process(exchange, sync -> answer(call, http, exchange));
        if (guarded) {
            call.execute(run);
            call.holdBodyUntilAsked();
        } else {
            call.body().whenComplete((body, failure) -> {
                if (failure == null) {
                    exchange.getIn().setBody(body);
                    call.execute(run);
                } else {
                    fail(call, http, failure);
                }
            });
        }
    }

    private void copyHeaders(RoutingContext context, Map<String, Object> headers) {
        HttpServerRequest http = context.request();
        for (Map.Entry<String, String> header : http.headers()) {
            copy(header.getKey(), header.getValue(), headers);
        }
        if (http.query() != null) {
            for (Map.Entry<String, String> parameter : Requests.parameters(http)) {
                String name = parameter.getKey();
                if (!http.headers().contains(name) && !name.equalsIgnoreCase(Exchange.CONTENT_TYPE)) {
                    copy(name, parameter.getValue(), headers);
                }
            }
        }
        if (getEndpoint().getPath().contains("{")) {
            headers.putAll(context.pathParams());
        }
        headers.put(Exchange.HTTP_METHOD, http.method().name());
    }

    /** Camel's own headers steer its components, so a caller may not set them. */
    private void copy(String name, String value, Map<String, Object> headers) {
        boolean steers =
                name.regionMatches(true, 0, "Camel", 0, 5) || name.regionMatches(true, 0, "org.apache.camel", 0, 16);
        if (!steers && !engine.gate.isSecret(name) && !NOT_FROM_REQUEST.contains(name)) {
            CollectionHelper.appendEntry(headers, name, value);
        }
    }

    /** Converting the body may block, so it happens on the route's thread. */
    private void answer(HttpCall call, HttpServerRequest http, Exchange exchange) {
        try {
            ValidationException invalid = exchange.getException(ValidationException.class);
            if (invalid != null) {
                throw Rejection.invalid(
                        "data", String.valueOf(invalid.getMessage()).replaceFirst("(?s)\\.? Exchange\\[.*", ""));
            }
            if (exchange.getException() != null) {
                throw exchange.getException();
            }
            Message result = exchange.getMessage();
            if (result.getBody() instanceof Unanswered) {
                throw new IllegalStateException(
                        "The route " + exchange.getFromRouteId() + " ended before its step 'answer'");
            }
            byte[] body = result.getBody() == null ? new byte[0] : result.getMandatoryBody(byte[].class);
            int status = result.getHeader(Exchange.HTTP_RESPONSE_CODE, 200, Integer.class);
            call.onLoop(() -> send(call, http.response(), result, status, body));
        } catch (Exception e) {
            call.onLoop(() -> fail(call, http, e));
        }
    }

    private void send(HttpCall call, HttpServerResponse response, Message result, int status, byte[] body) {
        call.finish();
        try {
            String contentType = result.getHeader(Exchange.CONTENT_TYPE, String.class);
            response.setStatusCode(status)
                    .putHeader("Content-Type", contentType == null ? "text/plain; charset=utf-8" : contentType);
            for (String name : ANSWER_HEADERS) {
                String value = result.getHeader(name, String.class);
                if (value != null) {
                    response.putHeader(name, value);
                }
            }
            response.end(Buffer.buffer(body));
        } catch (IllegalArgumentException notAHeaderValue) {
            engine.problems.send(response, notAHeaderValue);
        }
    }

    private void fail(HttpCall call, HttpServerRequest http, Throwable failure) {
        call.finish();
        engine.problems.send(http.response(), failure);
    }
}
