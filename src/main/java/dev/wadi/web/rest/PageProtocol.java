package dev.wadi.web.rest;

import dev.wadi.auth.Caller;
import dev.wadi.event.Rejection;
import dev.wadi.subscribe.Request;
import dev.wadi.web.EventsEndpoint;
import dev.wadi.web.EventsQuery;
import dev.wadi.web.Problems;
import dev.wadi.web.Requests;
import dev.wadi.web.Sessions;
import io.vertx.core.http.HttpServerRequest;

/** History as a CloudEvents batch: a replay that stops when its page is full. */
public final class PageProtocol implements EventsEndpoint.Protocol {
    private static final int DEFAULT_LIMIT = 100;
    private static final int MAX_LIMIT = 1000;

    private final Sessions sessions;
    private final Problems problems;

    public PageProtocol(Sessions sessions, Problems problems) {
        this.sessions = sessions;
        this.problems = problems;
    }

    @Override
    public boolean accepts(HttpServerRequest http) {
        return true;
    }

    @Override
    public void open(HttpServerRequest http, Caller caller, Request asked) {
        EventsQuery query = new EventsQuery(Requests.parameters(http));
        int limit = limit(query);
        boolean noStart = asked.after() == Request.END && query.single("from") == null;
        Request replay = new Request(
                asked.filter(),
                false,
                noStart ? Request.BEGINNING : asked.after(),
                asked.epoch(),
                Math.min(asked.to(), Request.NOW),
                asked.client(),
                // Read no more than the page holds, so that the next page carries on with the same consumer.
                asked.filter().expression() == null ? limit : Request.PAGE_EVENTS);
        sessions.requireRoom(caller, replay);
        new PageSink(http.resume(), limit, problems).fill(sessions, caller, replay);
    }

    private static int limit(EventsQuery query) {
        String given = query.single("limit");
        String expected = "a number from 1 to " + MAX_LIMIT;
        long limit = given == null ? DEFAULT_LIMIT : EventsQuery.offset("limit", given, expected);
        if (limit < 1 || limit > MAX_LIMIT) {
            throw Rejection.invalid("limit", "'limit' must be " + expected + ".");
        }
        return (int) limit;
    }
}
