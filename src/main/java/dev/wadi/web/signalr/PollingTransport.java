package dev.wadi.web.signalr;

import dev.wadi.auth.Caller;
import dev.wadi.subscribe.Batch;
import dev.wadi.subscribe.Rendered;
import dev.wadi.web.Ending;
import dev.wadi.web.Outbox;
import dev.wadi.web.Requests;
import dev.wadi.web.SocketOutbox;
import io.netty.channel.EventLoop;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/**
 * A hub connection made of HTTP requests. They arrive on any event loop and are handed to the connection's own. A poll
 * needs no timeout, because the hub pings.
 */
final class PollingTransport implements Transport, Outbox {
    private static final int OUTBOX_BYTES = 256 << 10;
    private static final Duration ABSENCE = Duration.ofSeconds(60);
    private static final Duration GOODBYE = Duration.ofSeconds(2);
    private static final Ending LOST = new Ending(4408, "A poll's answer was lost. Reconnect and resume.", true);

    private static final Batch.Framing<List<byte[]>> UPDATES = new Batch.Framing<>() {
        @Override
        public List<byte[]> frame(List<Rendered> events) {
            return Messages.updates(events);
        }

        @Override
        public void release(List<byte[]> frame) {}
    };

    private final HubRules rules;
    private final EventLoop loop;
    private final Caller owner;
    private final Runnable forget;
    private final HubConnection connection;
    private Buffer outbox = Buffer.buffer(0);
    private @Nullable HttpServerResponse waiting;
    private @Nullable Outbox waitingSocket;

    /** The socket on which an answer is on its way. */
    private @Nullable Outbox leaving;

    private @Nullable Future<?> absence;
    private boolean polled;

    /** An answer is due or on its way. The next waits for it, so a client that does not read is sent no more. */
    private boolean answering;

    private volatile boolean finished;

    /** Call it on the loop. {@code forget} runs once the connection has ended and its id is too old to open another. */
    PollingTransport(HubRules rules, HttpServerRequest http, Caller owner, String client, Runnable forget) {
        this.rules = rules;
        this.loop = Requests.loop(http);
        this.owner = owner;
        this.forget = forget;
        this.connection = new HubConnection(rules, http, owner, client, this);
    }

    boolean belongsTo(HubRules hub, Caller caller) {
        return rules.scope() == hub.scope()
                && owner.tenant().equals(caller.tenant())
                && Objects.equals(owner.user(), caller.user());
    }

    /** It has ended, and its client has been told or has had its chance to ask. */
    boolean isFinished() {
        return finished;
    }

    /** The first poll is answered at once. A later one replaces any that still waits. */
    void poll(HttpServerRequest http) {
        HttpServerResponse response = http.response();
        loop.execute(() -> {
            dismissPoll();
            if (polled) {
                waiting = response;
                waitingSocket = new SocketOutbox(Requests.channel(http));
                answerSoon();
            } else {
                polled = true;
                response.end();
            }
            expectNextPoll();
        });
    }

    void post(byte[] input, HttpServerResponse response) {
        loop.execute(() -> {
            connection.receive(input);
            response.end();
        });
    }

    void delete(HttpServerResponse response) {
        loop.execute(() -> {
            outbox = Buffer.buffer(0);
            connection.session().end(HubConnection.LEFT);
            finished = true;
            response.setStatusCode(202).end();
        });
    }

    @Override
    public void send(byte[] message) {
        outbox.appendBytes(message);
        answerSoon();
    }

    @Override
    public void send(Batch batch) {
        batch.framed(UPDATES).forEach(this::send);
    }

    @Override
    public long backlog() {
        return Math.max(0, outbox.length() - OUTBOX_BYTES);
    }

    @Override
    public Outbox outbox() {
        return this;
    }

    @Override
    public long unsent() {
        return (long) outbox.length() * HEAP_FACTOR + (leaving == null ? 0 : leaving.unsent());
    }

    @Override
    public long progress() {
        return leaving == null ? 0 : leaving.progress();
    }

    @Override
    public void cut() {
        outbox = Buffer.buffer(Messages.close(Ending.STALLED));
        if (leaving != null) {
            leaving.cut();
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Neither task can fail.
    public void close(Ending ending) {
        answerSoon();
        expectNextPoll();
        loop.schedule(() -> finished = true, GOODBYE.toMillis(), TimeUnit.MILLISECONDS);
        loop.schedule(forget, Tickets.VALIDITY.toMillis(), TimeUnit.MILLISECONDS);
    }

    /** After this turn of the loop, so that the answer holds all that the turn sends. */
    private void answerSoon() {
        if (!answering && waiting != null) {
            answering = true;
            loop.execute(this::answer);
        }
    }

    private void answer() {
        HttpServerResponse response = waiting;
        if (response == null || response.closed() || outbox.length() == 0) {
            answering = false;
            if (connection.session().isClosed()) {
                dismissPoll();
            }
            return;
        }
        Buffer body = outbox;
        outbox = Buffer.buffer(0);
        waiting = null;
        leaving = waitingSocket;
        response.putHeader("Content-Type", "application/octet-stream")
                .end(body)
                .onComplete(written -> loop.execute(() -> answered(written.succeeded())));
        connection.session().drained();
    }

    private void answered(boolean written) {
        answering = false;
        leaving = null;
        if (!written) {
            // What followed the lost messages must not arrive as if nothing were missing.
            outbox = Buffer.buffer(0);
            if (connection.session().isClosed()) {
                send(Messages.close(LOST));
            }
            connection.session().end(LOST);
        }
        if (connection.session().isClosed() && outbox.length() == 0) {
            finished = true;
        }
        answerSoon();
    }

    /** 204 tells a client to stop polling. */
    private void dismissPoll() {
        if (waiting != null && !waiting.closed()) {
            waiting.setStatusCode(204).end();
        }
        waiting = null;
    }

    private void expectNextPoll() {
        if (absence != null) {
            absence.cancel(false);
        }
        if (!connection.session().isClosed()) {
            absence = loop.schedule(
                    () -> connection.session().end(Ending.STALLED), ABSENCE.toMillis(), TimeUnit.MILLISECONDS);
        }
    }
}
