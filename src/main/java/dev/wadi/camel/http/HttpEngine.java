package dev.wadi.camel.http;

import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import dev.wadi.log.Daemons;
import dev.wadi.quota.Quota;
import dev.wadi.web.Gate;
import dev.wadi.web.Problems;
import io.vertx.ext.web.Router;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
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

    /** @param strangers stands for the tenant of requests to routes that ask for no token */
    public record Admission(Quota inFlight, String strangers, long maxRequestBytes, int maxEvents) {}

    final Router router;
    final Gate gate;
    final Problems problems;
    final InlineRoutes inlineRoutes;
    final Admission admission;

    /** Its queue is bounded by the requests that are admitted. */
    final ThreadPoolExecutor workers;

    /** Those that have started and not stopped. */
    final List<HttpConsumer> consumers = new CopyOnWriteArrayList<>();

    private final AtomicInteger requests = new AtomicInteger();
    private volatile boolean stopping;

    public HttpEngine(Router router, Gate gate, Problems problems, InlineRoutes inlineRoutes, Admission admission) {
        this.router = router;
        this.gate = gate;
        this.problems = problems;
        this.inlineRoutes = inlineRoutes;
        this.admission = admission;
        this.workers = new ThreadPoolExecutor(
                WORKERS, WORKERS, 30, TimeUnit.SECONDS, new LinkedBlockingQueue<>(), Daemons.named("wadi-route"));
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
        // The port outlives the routes, and a 404 would tell a publisher not to retry.
        router.route().last().handler(context -> context.fail(stopped()));
    }

    /** Counts the request as in flight even when it refuses it. */
    void admit() {
        requests.incrementAndGet();
        if (stopping) {
            throw stopped();
        }
    }

    private static Rejection stopped() {
        return new Rejection(Reason.UNAVAILABLE, "The gateway is stopping. Retry on another node, or in a moment.");
    }

    void release() {
        requests.decrementAndGet();
    }
}
