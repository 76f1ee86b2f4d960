package dev.wadi.web.rest;

import dev.wadi.auth.Caller;
import dev.wadi.event.MediaType;
import dev.wadi.event.Rejection;
import dev.wadi.event.Text;
import dev.wadi.subscribe.Batch;
import dev.wadi.subscribe.Notice;
import dev.wadi.subscribe.Rendered;
import dev.wadi.subscribe.Request;
import dev.wadi.subscribe.Sink;
import dev.wadi.web.Ending;
import dev.wadi.web.EventsEndpoint;
import dev.wadi.web.Gate;
import dev.wadi.web.Outbox;
import dev.wadi.web.Problems;
import dev.wadi.web.Requests;
import dev.wadi.web.Session;
import dev.wadi.web.Sessions;
import dev.wadi.web.SocketOutbox;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Collects one page. Gaps and resets stand in it among the events; the other notices only move its position. */
final class PageSink implements Sink, Outbox {
    private static final int MAX_PAGE_BYTES = 2 << 20;

    /** Less than one read of the log. A page that ends where a read does lets the next go on with the same consumer. */
    private static final int ENOUGH_BYTES = 900 << 10;

    /** A search that takes longer answers with what it has, and a link to go on from there. */
    private static final int DEADLINE_SECONDS = 10;

    private static final Set<String> NOT_CARRIED_ON = Set.of("from", "after", "epoch", Gate.TOKEN_PARAMETER);

    private final HttpServerRequest http;
    private final Outbox socket;
    private final int limit;
    private final Problems problems;
    private @Nullable Session session;
    private @Nullable Future<?> deadline;
    private Buffer page = Buffer.buffer(0);
    private boolean leaving;
    private int events;
    private String epoch = "";
    private long offset;
    private boolean progressed;

    PageSink(HttpServerRequest http, int limit, Problems problems) {
        this.http = http;
        this.socket = new SocketOutbox(Requests.channel(http));
        this.limit = limit;
        this.problems = problems;
    }

    void fill(Sessions sessions, Caller caller, Request replay) {
        session = sessions.open(http, caller, this, this::cutShort);
        deadline = Requests.loop(http).schedule(this::stalled, DEADLINE_SECONDS, TimeUnit.SECONDS);
        http.response().closeHandler(_ -> stop());
        session.subscribe(replay, this);
    }

    @Override
    public void events(Batch batch) {
        if (page.length() == 0) {
            int size = batch.events().stream()
                    .limit(limit)
                    .mapToInt(event -> event.json().length + 1)
                    .sum();
            page = Buffer.buffer(Math.min(size + 1, MAX_PAGE_BYTES));
        }
        for (Rendered event : batch.events()) {
            if (events == limit || (events > 0 && page.length() + event.json().length > MAX_PAGE_BYTES)) {
                answer(true);
                return;
            }
            add(event.json());
            events++;
            moveTo(event.epoch(), event.offset());
        }
        if (!hasEnough() && session != null && session.isHeldBack()) {
            // Pages that wait half full would keep each other from filling.
            answer(true);
        }
    }

    @Override
    public void notice(Notice notice) {
        moveTo(notice.epoch(), notice.offset());
        switch (notice.kind()) {
            case GAP, RESET -> add(notice.toJson(null));
            case END -> answer(false);
            case CHECKPOINT -> {
                if (hasEnough()) {
                    answer(true);
                }
            }
            default -> {}
        }
    }

    @Override
    public boolean isPage() {
        return true;
    }

    @Override
    public boolean hasEnough() {
        return events == limit || page.length() >= ENOUGH_BYTES;
    }

    @Override
    public long backlog() {
        return 0;
    }

    @Override
    public void stalled() {
        cutShort(Ending.STALLED);
    }

    @Override
    public long unsent() {
        return leaving ? socket.unsent() : (long) page.length() * HEAP_FACTOR;
    }

    @Override
    public long progress() {
        return socket.progress();
    }

    @Override
    public void cut() {
        if (leaving) {
            socket.cut();
        }
    }

    private void add(byte[] json) {
        page.appendByte((byte) (page.length() == 0 ? '[' : ',')).appendBytes(json);
    }

    private void moveTo(String newEpoch, long newOffset) {
        progressed |= !epoch.isEmpty() && newOffset != offset;
        epoch = newEpoch;
        offset = newOffset;
    }

    private void cutShort(Ending why) {
        if (progressed) {
            answer(true);
        } else {
            stop();
            problems.send(
                    http.response(),
                    why.code() == Rejection.Reason.OVERLOADED.closeCode()
                            ? new Rejection(Rejection.Reason.OVERLOADED, why.reason())
                            : new Rejection(Rejection.Reason.UNAVAILABLE, "History cannot be read now. Try again."));
        }
    }

    private void answer(boolean more) {
        Buffer body = page;
        stop();
        HttpServerResponse response = http.response();
        if (response.ended() || response.closed()) {
            return;
        }
        String resume = "after=" + offset + "&epoch=" + Text.percentEncode(epoch);
        if (more) {
            response.putHeader(
                    "Link", "<" + EventsEndpoint.PATH + "?" + carriedParameters() + resume + ">; rel=\"next\"");
        }
        leaving = true;
        response.putHeader("Wadi-Resume", resume)
                .putHeader("Content-Type", MediaType.BATCH)
                .putHeader("Cache-Control", "no-store")
                .end(body.appendString(body.length() == 0 ? "[]" : "]"))
                .onComplete(sent -> leaving = false);
    }

    private String carriedParameters() {
        StringBuilder query = new StringBuilder();
        Requests.parameters(http).forEach((name, value) -> {
            if (!NOT_CARRIED_ON.contains(name.toLowerCase(Locale.ROOT))) {
                query.append(Text.percentEncode(name))
                        .append('=')
                        .append(Text.percentEncode(value))
                        .append('&');
            }
        });
        return query.toString();
    }

    private void stop() {
        page = Buffer.buffer(0);
        if (session != null && deadline != null) {
            session.close();
            deadline.cancel(false);
        }
    }
}
