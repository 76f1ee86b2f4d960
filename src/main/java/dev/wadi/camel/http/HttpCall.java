package dev.wadi.camel.http;

import dev.wadi.auth.Caller;
import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import dev.wadi.web.Requests;
import io.netty.channel.EventLoop;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.jspecify.annotations.Nullable;

/**
 * A request while its route runs. Its body is read only once a step asks for it. As an executor, it continues the route
 * on the kind of thread that the route needs.
 */
public final class HttpCall implements Executor {
    static final String PROPERTY = "WadiHttpCall";

    private static final Duration BODY_DEADLINE = Duration.ofSeconds(60);

    /** After an early answer, a client may go on sending this much, so that it gets to read that answer. */
    private static final long MAX_DISCARDED_BYTES = 128 << 20;

    private final CompletableFuture<byte[]> body = new CompletableFuture<>();
    private final long started = System.nanoTime();
    private final HttpServerRequest http;
    private final EventLoop loop;
    private final HttpEngine engine;
    private volatile BooleanSupplier inline = () -> false;
    private @Nullable CompletableFuture<Caller> caller;
    private @Nullable String token;
    private @Nullable Buffer received;
    private long admitted;
    private long arrived;
    private boolean reading;
    private boolean paused;

    HttpCall(HttpServerRequest http, HttpEngine engine) {
        this.http = http;
        this.loop = Requests.loop(http);
        this.engine = engine;
        http.handler(this::receive);
        http.endHandler(ignored -> body.complete(received == null ? new byte[0] : received.getBytes()));
        http.exceptionHandler(broken -> body.completeExceptionally(
                Rejection.invalid("body", "The connection broke before the body was complete.")));
    }

    /** Null in a route that did not start from HTTP. */
    public static @Nullable HttpCall of(Exchange exchange) {
        return exchange.getProperty(PROPERTY) instanceof HttpCall call ? call : null;
    }

    public CompletableFuture<Caller> authenticate() {
        if (caller == null) {
            caller = engine.gate.authenticate(token);
        }
        return caller;
    }

    /** For any thread. */
    public CompletableFuture<byte[]> body() {
        if (!body.isDone()) {
            onLoop(this::startReading);
        }
        return body;
    }

    @Override
    public void execute(Runnable step) {
        if (inline.getAsBoolean()) {
            onLoop(step);
        } else {
            engine.workers.execute(step);
        }
    }

    /**
     * On an event loop, starts the work once the loop has read all that is ready, so that the work of many requests
     * leaves in one write. That is at once when the loop has nothing else to read.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // The inner future is composed into the result.
    public static <T> CompletableFuture<T> together(Exchange exchange, Supplier<CompletableFuture<T>> work) {
        HttpCall call = of(exchange);
        return call == null || !call.loop.inEventLoop()
                ? work.get()
                : CompletableFuture.supplyAsync(work, call.loop).thenCompose(started -> started);
    }

    void inlineWhile(BooleanSupplier condition) {
        inline = condition;
    }

    void onLoop(Runnable task) {
        if (loop.inEventLoop()) {
            task.run();
        } else {
            loop.execute(task);
        }
    }

    void admit() {
        engine.admit();
        token = engine.gate.token(http);
    }

    /** Call it before the request's handler returns, which is when the body starts to arrive. */
    void holdBodyUntilAsked() {
        if (!reading && !body.isDone()) {
            paused = true;
            http.pause();
        }
    }

    /** Call it once, just before answering. */
    void finish() {
        if (!reading && expectsContinue()) {
            http.response().putHeader("Connection", "close");
        }
        body.cancel(false);
        received = null;
        engine.release(admitted);
        resume();
    }

    private void startReading() {
        if (reading || body.isDone()) {
            return;
        }
        String length = http.getHeader(HttpHeaders.CONTENT_LENGTH);
        if (length != null && Long.parseLong(length) > engine.maxRequestBytes) {
            body.completeExceptionally(tooLarge());
            return;
        }
        reading = true;
        if (expectsContinue()) {
            http.response().writeContinue();
        }
        resume();
    }

    private void receive(Buffer chunk) {
        arrived += chunk.length();
        boolean late = System.nanoTime() - started > BODY_DEADLINE.toNanos();
        if (body.isDone()) {
            if (late || arrived > MAX_DISCARDED_BYTES) {
                http.connection().close();
            }
            return;
        }
        try {
            if (arrived > engine.maxRequestBytes) {
                throw tooLarge();
            }
            if (late) {
                throw new Rejection(Reason.TOO_SLOW, "The body took more than " + BODY_DEADLINE.toSeconds() + " s.");
            }
            admitted += chunk.length();
            engine.admitBytes(chunk.length());
            received = received == null ? chunk : received.appendBuffer(chunk);
        } catch (Rejection e) {
            body.completeExceptionally(e);
        }
    }

    private void resume() {
        if (paused) {
            paused = false;
            http.resume();
        }
    }

    private boolean expectsContinue() {
        return "100-continue".equalsIgnoreCase(http.getHeader(HttpHeaders.EXPECT));
    }

    private Rejection tooLarge() {
        return new Rejection(
                Reason.TOO_LARGE,
                "The request is larger than " + engine.maxRequestBytes
                        + " bytes (wadi.limits.request-size). Split it.");
    }
}
