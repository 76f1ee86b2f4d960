package dev.wadi.web;

import dev.wadi.auth.Caller;
import dev.wadi.event.Rejection;
import dev.wadi.subscribe.Request;
import dev.wadi.subscribe.Shard;
import io.netty.channel.EventLoop;
import io.vertx.core.Handler;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.function.Consumer;

/** {@code GET /api/eventing/events}: checks the caller and the query, then hands over to a wire protocol. */
public final class EventsEndpoint implements Handler<RoutingContext> {
    public static final String PATH = "/api/eventing/events";

    /** One way to get events at this path. */
    public interface Protocol {
        boolean accepts(HttpServerRequest http);

        /** Runs on the request's event loop. A rejection thrown before the answer has begun becomes the answer. */
        void open(HttpServerRequest http, Caller caller, Request request);

        /** Tells the client to come back later, and returns true, if an error status would not make it do so. */
        default boolean postpone(HttpServerRequest http, Ending why) {
            return false;
        }
    }

    private final Gate gate;
    private final FilterParser filters;
    private final Sessions sessions;
    private final Problems problems;
    private final List<Protocol> protocols;

    /** The first protocol that accepts a request gets it; the last must accept any. */
    public EventsEndpoint(
            Gate gate, FilterParser filters, Sessions sessions, Problems problems, List<Protocol> protocols) {
        this.gate = gate;
        this.filters = filters;
        this.sessions = sessions;
        this.problems = problems;
        this.protocols = protocols;
    }

    @Override
    public void handle(RoutingContext context) {
        HttpServerRequest http = context.request().pause();
        EventLoop loop = Requests.loop(http);
        Consumer<Throwable> refuse = failure -> refuse(http.resume(), Problems.explain(failure));
        Requests.then(
                loop,
                gate.authenticate(gate.token(http)),
                caller -> Requests.then(
                        loop,
                        new EventsQuery(Requests.parameters(http)).request(filters),
                        request -> open(http, caller, request),
                        refuse),
                refuse);
    }

    private void open(HttpServerRequest http, Caller caller, Request request) {
        Shard.check(caller, request);
        sessions.requireRoom(http, caller);
        sessions.requireRoom(caller, request);
        if (!http.response().closed()) {
            protocol(http).open(http, caller, request);
        }
    }

    private void refuse(HttpServerRequest http, Rejection rejection) {
        boolean unanswered = !http.response().closed() && !http.response().headWritten();
        if (unanswered && rejection.reason().retryable() && protocol(http).postpone(http, Ending.of(rejection))) {
            problems.count(rejection.reason()).increment();
        } else {
            problems.send(http.response(), rejection);
        }
    }

    private Protocol protocol(HttpServerRequest http) {
        return protocols.stream().filter(p -> p.accepts(http)).findFirst().orElseThrow();
    }
}
