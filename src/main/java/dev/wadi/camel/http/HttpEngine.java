package dev.wadi.camel.http;

import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import dev.wadi.web.Gate;
import dev.wadi.web.Problems;
import io.vertx.ext.web.Router;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.apache.camel.Processor;
import org.apache.camel.component.platform.http.PlatformHttpEndpoint;
import org.apache.camel.component.platform.http.spi.PlatformHttpConsumer;
import org.apache.camel.component.platform.http.vertx.VertxPlatformHttpEngine;

/**
 * Camel's Vert.x engine with another consumer, for one port. The stock consumer parks a worker for every request, reads
 * the body before a route can authenticate, and echoes request headers; this one does none of those.
 */
public final class HttpEngine extends VertxPlatformHttpEngine {
    private static final int WORKERS = 200;

    /** Past this many requests in flight, the next gets 429. It also bounds the workers' queue. */
    private static final int MAX_REQUESTS = 8192;

    final Router router;
    final Gate gate;
    final Problems problems;
    final InlineRoutes inlineRoutes;
    final long maxRequestBytes;
    final ThreadPoolExecutor workers;

    /** Those that have started and not stopped. */
    final List<HttpConsumer> consumers = new CopyOnWriteArrayList<>();

    private final AtomicInteger requests = new AtomicInteger();
    private final AtomicLong bodyBytes = new AtomicLong();

    /** Past this many bytes of bodies in flight, the next gets 429. A route holds a few copies of each. */
    private final long maxBodyBytes;

    private volatile boolean stopping;

    public HttpEngine(Router router, Gate gate, Problems problems, InlineRoutes inlineRoutes, long maxRequestBytes) {
        this.router = router;
        this.gate = gate;
        this.problems = problems;
        this.inlineRoutes = inlineRoutes;
        this.maxRequestBytes = maxRequestBytes;
        this.maxBodyBytes = Math.max(2 * maxRequestBytes, Runtime.getRuntime().maxMemory() / 16);
        this.workers =
                new ThreadPoolExecutor(WORKERS, WORKERS, 30, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), task -> {
                    Thread thread = new Thread(task, "wadi-route");
                    thread.setDaemon(true);
                    return thread;
                });
        workers.allowCoreThreadTimeOut(true);
    }

    @Override
    public PlatformHttpConsumer createConsumer(PlatformHttpEndpoint endpoint, Processor processor) {
        return new HttpConsumer(endpoint, processor, this);
    }

    public int requestsInFlight() {
        return requests.get();
    }

    /** Requests in flight go on; new ones get 503. */
    public void refuseRequests() {
        stopping = true;
    }

    /** Counts the request as in flight even when it refuses it. */
    void admit() {
        if (requests.incrementAndGet() > MAX_REQUESTS) {
            throw overloaded();
        }
        if (stopping) {
            throw new Rejection(Reason.UNAVAILABLE, "The gateway is stopping. Retry on another node, or in a moment.");
        }
    }

    /** Counts the bytes as in flight even when it refuses them. */
    void admitBytes(long bytes) {
        if (bodyBytes.addAndGet(bytes) > maxBodyBytes) {
            throw overloaded();
        }
    }

    void release(long bytes) {
        requests.decrementAndGet();
        bodyBytes.addAndGet(-bytes);
    }

    private static Rejection overloaded() {
        return new Rejection(Reason.OVERLOADED, "The gateway has too many requests in flight. Slow down and retry.");
    }
}
