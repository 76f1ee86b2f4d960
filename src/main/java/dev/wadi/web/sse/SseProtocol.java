package dev.wadi.web.sse;

import dev.wadi.auth.Caller;
import dev.wadi.subscribe.Batch;
import dev.wadi.subscribe.Notice;
import dev.wadi.subscribe.Request;
import dev.wadi.subscribe.Sink;
import dev.wadi.web.Ending;
import dev.wadi.web.EventsEndpoint;
import dev.wadi.web.Requests;
import dev.wadi.web.Session;
import dev.wadi.web.Sessions;
import dev.wadi.web.Wire;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.core.http.HttpVersion;
import java.util.Locale;

/** One subscription as server-sent events, which a browser's {@code EventSource} resumes unaided. */
public final class SseProtocol implements EventsEndpoint.Protocol {
    private static final String MEDIA_TYPE = "text/event-stream";
    private static final String RETRY = "retry: 1000\n\n";

    private final Sessions sessions;

    public SseProtocol(Sessions sessions) {
        this.sessions = sessions;
    }

    @Override
    public boolean accepts(HttpServerRequest http) {
        return http.headers().getAll(HttpHeaders.ACCEPT).stream()
                .anyMatch(accept -> accept.toLowerCase(Locale.ROOT).contains(MEDIA_TYPE));
    }

    @Override
    public void open(HttpServerRequest http, Caller caller, Request asked) {
        String header = http.getHeader(EventId.HEADER);
        EventId last = header == null || header.isEmpty() ? null : EventId.parse(header);
        http.resume();
        if (last != null && last.finished()) {
            // An EventSource reconnects whenever a stream ends, until it is answered 204.
            http.response()
                    .setStatusCode(204)
                    .putHeader("Cache-Control", "no-store")
                    .end();
            return;
        }
        Request request = last == null ? asked : last.resume(asked);
        begin(http).write(RETRY).onSuccess(written -> stream(http, caller, request));
    }

    /** An EventSource gives up for good on any status but 200, and comes back after a stream that ends at once. */
    @Override
    public boolean postpone(HttpServerRequest http, Ending why) {
        begin(http).write(RETRY);
        end(http, why);
        return true;
    }

    private void stream(HttpServerRequest http, Caller caller, Request request) {
        if (http.response().closed() || !Requests.channel(http).isActive()) {
            return;
        }
        Wire wire = new Wire(Requests.channel(http));
        Session session = sessions.open(http, caller, wire.outbox(), ending -> {
            end(http, ending);
            wire.cutSoon(ending);
        });
        http.response().drainHandler(_ -> session.drained()).closeHandler(_ -> session.close());
        StreamFraming framing = http.version() == HttpVersion.HTTP_1_0 ? StreamFraming.PLAIN : StreamFraming.CHUNKED;
        session.subscribe(request, new StreamSink(wire, framing, session));
    }

    private static HttpServerResponse begin(HttpServerRequest http) {
        return http.response()
                .setChunked(true)
                .putHeader("Content-Type", MEDIA_TYPE)
                .putHeader("Cache-Control", "no-store, no-transform")
                .putHeader("X-Accel-Buffering", "no")
                .putHeader("Connection", "close");
    }

    /** The format has no close code, so the reason goes in a comment. */
    private static void end(HttpServerRequest http, Ending ending) {
        http.response()
                .end(": " + ending.text().replaceAll("[\r\n]", " ") + "\n\n")
                .onComplete(sent -> http.connection().close());
    }

    private record StreamSink(Wire wire, StreamFraming framing, Session session) implements Sink {
        @Override
        public void events(Batch batch) {
            wire.write(batch, framing);
        }

        @Override
        public void notice(Notice notice) {
            wire.write(framing.frame(notice));
            if (notice.kind() == Notice.Kind.END) {
                session.end(Ending.COMPLETE);
            }
        }

        @Override
        public long backlog() {
            return wire.backlog();
        }

        @Override
        public void stalled() {
            session.end(Ending.STALLED);
        }
    }
}
