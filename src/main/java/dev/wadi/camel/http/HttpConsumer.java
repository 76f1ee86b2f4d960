package dev.wadi.camel.http;

import static java.util.Objects.requireNonNullElse;

import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import dev.wadi.web.Requests;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import java.time.Duration;
import java.util.Arrays;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePattern;
import org.apache.camel.Message;
import org.apache.camel.Processor;
import org.apache.camel.Route;
import org.apache.camel.component.platform.http.PlatformHttpEndpoint;
import org.apache.camel.component.platform.http.spi.PlatformHttpConsumer;
import org.apache.camel.model.ProcessDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.support.DefaultConsumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs a route for each request at a path, without holding a thread while the route waits. A request enters the route
 * only with its whole body, so no slow client can keep that route from being replaced.
 */
@SuppressWarnings("FutureReturnValueIgnored") // Each callback takes both outcomes.
final class HttpConsumer extends DefaultConsumer implements PlatformHttpConsumer {
    /** A request that has waited this long for a route to be replaced gets 503. */
    private static final Duration WAIT_LIMIT = Duration.ofSeconds(25);

    /** @param guarded whether the route's first step checks the token, which then happens before the body is read */
    private record Served(Route route, boolean guarded, io.vertx.ext.web.Route registration) {}

    final Entrance entrance = new Entrance();

    private final HttpEngine engine;
    private final HttpMessages messages;
    private final List<HttpMethod> methods;
    private final String path;
    private volatile @Nullable Served served;

    HttpConsumer(PlatformHttpEndpoint endpoint, Processor processor, HttpEngine engine) {
        super(endpoint, processor);
        this.engine = engine;
        this.messages = new HttpMessages(endpoint, engine.gate);
        this.methods = split(endpoint.getHttpMethodRestrict()).stream()
                .map(method -> HttpMethod.valueOf(method.toUpperCase(Locale.ROOT)))
                .toList();
        this.path = ("/" + endpoint.getPath()).replaceFirst("^/+", "/").replaceAll("\\{(\\w+)}", ":$1")
                + (endpoint.isMatchOnUriPrefix() ? "*" : "");
    }

    @Override
    public PlatformHttpEndpoint getEndpoint() {
        return (PlatformHttpEndpoint) super.getEndpoint();
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        Route route = getEndpoint().getCamelContext().getRoutes().stream()
                .filter(candidate -> getProcessor().equals(candidate.getProcessor()))
                .findFirst()
                .orElseThrow();
        var registration = engine.router.route(path);
        methods.forEach(registration::method);
        split(getEndpoint().getConsumes()).forEach(registration::consumes);
        split(getEndpoint().getProduces()).forEach(registration::produces);
        served = new Served(route, startsByAuthenticating(route), registration);
        entrance.start();
        engine.consumers.add(this);
        registration.handler(this::handle);
    }

    /** During a {@link Handover} the path stays known, so that its requests wait and do not get 404. */
    @Override
    protected void doStop() throws Exception {
        Served stopping = served;
        if (engine.consumers.remove(this) && stopping != null) {
            entrance.stop().thenRun(stopping.registration::remove);
        }
        super.doStop();
    }

    private static List<String> split(@Nullable String list) {
        return list == null
                ? List.of()
                : Arrays.stream(list.split(",", -1)).map(String::strip).toList();
    }

    private static boolean startsByAuthenticating(Route route) {
        return route.getRoute() instanceof RouteDefinition definition
                && definition.getOutputs().stream()
                                .filter(step -> !step.isAbstract())
                                .findFirst()
                                .orElse(null)
                        instanceof ProcessDefinition first
                && Authenticate.NAME.equals(first.getRef());
    }

    private void handle(RoutingContext context) {
        HttpCall call = new HttpCall(context.request(), engine);
        try {
            call.admit();
        } catch (Rejection e) {
            fail(call, context, e);
            return;
        }
        serve(call, context);
        call.holdBodyUntilAsked();
    }

    private void serve(HttpCall call, RoutingContext context) {
        Served target = Objects.requireNonNull(served);
        (target.guarded
                        ? call.authenticate().thenCompose(caller -> call.body(caller.tenant()))
                        : call.body(engine.admission.strangers()))
                // Once the loop has read all that is ready: doing one kind of work at a time is faster.
                .whenComplete((body, failure) -> Requests.loop(context.request())
                        .execute(() -> {
                            if (failure == null) {
                                enter(call, context, target.route, body);
                            } else {
                                fail(call, context, failure);
                            }
                        }));
    }

    private void enter(HttpCall call, RoutingContext context, Route route, byte[] body) {
        boolean inline = engine.inlineRoutes.isInline(route);
        // InOut copies the message at the end of every pipeline, and no inline step can tell the two patterns apart.
        Exchange exchange = getEndpoint().createExchange(inline ? ExchangePattern.InOnly : ExchangePattern.InOut);
        exchange.setProperty(HttpCall.PROPERTY, call);
        exchange.getIn().setBody(body);
        try {
            messages.copyHeaders(context, exchange.getIn().getHeaders());
        } catch (Rejection e) {
            fail(call, context, e);
            return;
        }
        CompletableFuture<Void> wait = entrance.enter();
        if (wait != null) {
            wait.copy()
                    .orTimeout(WAIT_LIMIT.toSeconds(), TimeUnit.SECONDS)
                    .whenComplete((_, late) -> call.onLoop(() -> passOn(call, context, late == null)));
            return;
        }
        call.inlineWhile(() -> inline && entrance.isOpen());
        call.execute(() -> getAsyncProcessor().process(exchange, sync -> answer(call, context, exchange)));
    }

    /** Gives a request that has waited to the route that has its path now, which may still be this one. */
    private void passOn(HttpCall call, RoutingContext context, boolean inTime) {
        if (!inTime) {
            fail(call, context, RouteFailures.unavailable());
            return;
        }
        engine.consumers.stream()
                .filter(next -> next.path.equals(path)
                        && (next.methods.isEmpty()
                                || next.methods.contains(context.request().method())))
                .max(Comparator.comparing(next -> next.getEndpoint().equals(getEndpoint())))
                .ifPresentOrElse(
                        next -> next.serve(call, context),
                        () -> fail(call, context, new Rejection(Reason.NOT_FOUND, "This path's route was removed.")));
    }

    /** Converting the body may block, so it happens on the route's thread. */
    private void answer(HttpCall call, RoutingContext context, Exchange exchange) {
        try {
            if (exchange.getException() != null) {
                throw RouteFailures.explain(exchange);
            }
            Message result = exchange.getMessage();
            if (result.getBody() instanceof Unanswered) {
                throw new IllegalStateException(
                        "The route " + exchange.getFromRouteId() + " ended before its step 'answer'");
            }
            if (result.getBody() instanceof Number || result.getBody() instanceof Boolean) {
                result.setBody(result.getBody().toString());
            }
            byte[] body = result.getBody() == null ? new byte[0] : result.getMandatoryBody(byte[].class);
            int status = requireNonNullElse(result.getHeader(Exchange.HTTP_RESPONSE_CODE, Integer.class), 200);
            call.onLoop(() -> send(call, context, result, status, body));
        } catch (Exception e) {
            call.onLoop(() -> fail(call, context, e));
        } finally {
            entrance.leave();
        }
    }

    private void send(HttpCall call, RoutingContext context, Message result, int status, byte[] body) {
        call.finish();
        try {
            messages.send(context, result, status, body);
        } catch (IllegalArgumentException notAHeaderValue) {
            engine.problems.send(context.response(), notAHeaderValue);
        }
    }

    private void fail(HttpCall call, RoutingContext context, Throwable failure) {
        call.finish();
        engine.problems.send(context.response(), failure);
    }
}
