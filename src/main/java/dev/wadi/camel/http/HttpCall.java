package dev.wadi.camel.http;

import dev.wadi.auth.Caller;
import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import dev.wadi.quota.Quota;
import dev.wadi.quota.Quotas;
import dev.wadi.web.Requests;
import io.netty.channel.EventLoop;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.Arrays;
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

    /** Few events are shorter, so a body's length tells how many it may hold. */
    private static final int SHORT_EVENT_BYTES = 32;

    private final CompletableFuture<byte[]> body = new CompletableFuture<>();
    private final HttpServerRequest http;
    private final EventLoop loop;
    private final HttpEngine engine;
    private volatile BooleanSupplier inline = () -> false;
    private @Nullable CompletableFuture<Caller> caller;
    private @Nullable String token;
    private Quota.@Nullable Claim claim;
    private byte[] received = new byte[0];
    private int arrived;
    private boolean reading;
    private boolean paused;

    HttpCall(HttpServerRequest http, HttpEngine engine) {
        this.http = http;
        this.loop = Requests.loop(http);
        this.engine = engine;
        http.handler(this::receive);
        http.endHandler(_ -> body.complete(arrived == received.length ? received : Arrays.copyOf(received, arrived)));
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

    /** Reads the body if the tenant's share has room for it. For any thread. */
    CompletableFuture<byte[]> body(String tenant) {
        if (!body.isDone()) {
            onLoop(() -> startReading(tenant));
        }
        return body;
    }

    /** Call it before decoding, which would be wasted on a request that is then refused. */
    public void requireRoomForEvents() {
        if (claim != null) {
            claim.requireRoom(mostEventBytes(arrived));
        }
    }

    /** Counts decoded events as in flight until the answer, or throws a {@link Rejection}. */
    public void admitEvents(int count) {
        if (claim != null && count > 1) {
            claim.take((count - 1L) * Quotas.EVENT_BYTES);
        }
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
        received = new byte[0];
        arrived = 0;
        if (claim != null) {
            claim.release();
        }
        engine.release();
        resume();
    }

    private void startReading(String tenant) {
        if (claim != null || body.isDone()) {
            return;
        }
        String header = http.getHeader(HttpHeaders.CONTENT_LENGTH);
        long length = header == null ? 0 : Long.parseLong(header);
        try {
            requireFit(length);
            claim = engine.admission.inFlight().claim(tenant);
            // With room left for its events, or bodies could fill the share and none of them get any further.
            claim.requireRoom(Quotas.REQUEST_BYTES + length + mostEventBytes(length));
            claim.take(Quotas.REQUEST_BYTES + length);
        } catch (Rejection e) {
            body.completeExceptionally(e);
            return;
        }
        received = new byte[(int) length];
        reading = true;
        if (expectsContinue()) {
            http.response().writeContinue();
        }
        resume();
    }

    private void receive(Buffer chunk) {
        if (body.isDone() || claim == null) {
            return;
        }
        int length = arrived + chunk.length();
        try {
            if (length > received.length) {
                requireFit(length);
                long room = Math.min(Math.max(length, 2L * received.length), engine.admission.maxRequestBytes());
                claim.take(room - received.length);
                received = Arrays.copyOf(received, (int) room);
            }
            chunk.getBytes(received, arrived);
            arrived = length;
        } catch (Rejection e) {
            body.completeExceptionally(e);
        }
    }

    private long mostEventBytes(long bodyBytes) {
        return Math.min(bodyBytes / SHORT_EVENT_BYTES, engine.admission.maxEvents()) * Quotas.EVENT_BYTES;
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

    private void requireFit(long length) {
        long most = engine.admission.maxRequestBytes();
        if (length > most) {
            throw new Rejection(
                    Reason.TOO_LARGE,
                    "The request is larger than " + most + " bytes (wadi.limits.request-size). Split it.");
        }
    }
}
