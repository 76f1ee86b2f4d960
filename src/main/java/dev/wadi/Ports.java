package dev.wadi;

import dev.wadi.admin.InternalRoutes;
import dev.wadi.admin.Metrics;
import dev.wadi.admin.Readiness;
import dev.wadi.auth.Authenticator;
import dev.wadi.camel.http.HttpComponent;
import dev.wadi.camel.http.HttpEngine;
import dev.wadi.camel.http.InlineRoutes;
import dev.wadi.log.EventLog;
import dev.wadi.quota.Quotas;
import dev.wadi.settings.Key;
import dev.wadi.settings.Settings;
import dev.wadi.subscribe.Hub;
import dev.wadi.web.EventsEndpoint;
import dev.wadi.web.FilterParser;
import dev.wadi.web.Gate;
import dev.wadi.web.Listener;
import dev.wadi.web.Lobby;
import dev.wadi.web.Origins;
import dev.wadi.web.Problems;
import dev.wadi.web.Sessions;
import dev.wadi.web.rest.PageProtocol;
import dev.wadi.web.signalr.Hubs;
import dev.wadi.web.sse.SseProtocol;
import dev.wadi.web.websocket.WebSocketProtocol;
import io.vertx.core.Handler;
import io.vertx.core.Vertx;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import org.apache.camel.CamelContext;

/** The public and the internal port, and what answers on each. */
final class Ports implements AutoCloseable {
    /** Long enough for a publish to use all its retries. */
    private static final Duration DRAIN_LIMIT = Duration.ofSeconds(25);

    private final Problems problems = new Problems();
    private final List<HttpEngine> engines = new ArrayList<>();
    private final Settings settings;
    private final Vertx vertx;
    private final Quotas quotas;
    private final Gate gate;
    private final Sessions sessions;
    private final Lobby.Rules lobbies;
    private final Hubs hubs;
    private final Router publicRouter;
    private final Router internalRouter;
    private int publicPort;
    private int internalPort;
    private volatile boolean open;

    Ports(Settings settings, Vertx vertx, Authenticator authenticator, Hub hub, Quotas quotas, Metrics metrics) {
        this.settings = settings;
        this.vertx = vertx;
        this.quotas = quotas;
        this.gate = new Gate(authenticator, settings.get(Key.AUTH_HEADER));
        this.sessions = new Sessions(hub, quotas, settings.get(Key.STALL));
        this.lobbies = new Lobby.Rules(
                quotas.maxSockets, Runtime.getRuntime().maxMemory() / 8, settings.get(Key.SILENCE), new LongAdder());
        this.publicRouter = problems.install(Router.router(vertx));
        this.internalRouter = problems.install(Router.router(vertx));
        metrics.watch(hub.stats(), sessions);
        metrics.watch(problems);
        metrics.watch(quotas);
        metrics.watch(lobbies);

        FilterParser filters = new FilterParser(settings.get(Key.FILTER_SIZE), ForkJoinPool.commonPool());
        Origins origins = new Origins(settings.get(Key.HTTP_ORIGINS), problems);
        publicRouter.route().handler(origins);
        publicRouter
                .get(EventsEndpoint.PATH)
                .handler(new EventsEndpoint(
                        gate,
                        filters,
                        sessions,
                        problems,
                        List.of(
                                new WebSocketProtocol(sessions, gate),
                                new SseProtocol(sessions),
                                new PageProtocol(sessions, problems))));
        this.hubs = new Hubs(problems, quotas);
        hubs.install(publicRouter, gate, filters, sessions, settings.get(Key.SUBSCRIPTIONS));

        internalRouter.route().handler(context -> {
            context.response().putHeader("X-Content-Type-Options", "nosniff");
            context.next();
        });
        // The console subscribes here, because it may have no way to the public port.
        internalRouter.route("/v1/*").handler(origins);
        hubs.install(internalRouter, gate, filters, sessions, settings.get(Key.SUBSCRIPTIONS));
    }

    /** Runs a handler ahead of all others for each request, on both ports. */
    void beforeRequests(Handler<RoutingContext> handler) {
        List.of(publicRouter, internalRouter)
                .forEach(router -> router.route().order(-1).handler(handler));
    }

    void addTo(CamelContext camel, InlineRoutes inlineRoutes) {
        camel.addComponent("platform-http", component(camel, publicRouter, inlineRoutes));
        camel.addComponent(InternalRoutes.SCHEME, component(camel, internalRouter, inlineRoutes));
        new Readiness("public-port", () -> new EventLog.Health(open, open ? "Open" : "Not taking requests"))
                .addTo(camel);
    }

    private HttpComponent component(CamelContext camel, Router router, InlineRoutes inlineRoutes) {
        // No tenant is blank. Each port's strangers have a share of their own, so a flood cannot silence the health
        // checks.
        String strangers = " ".repeat(engines.size());
        HttpEngine engine = new HttpEngine(
                router,
                gate,
                problems,
                inlineRoutes,
                new HttpEngine.Admission(
                        quotas.inFlight, strangers, settings.get(Key.REQUEST_SIZE), settings.get(Key.BATCH_EVENTS)));
        engines.add(engine);
        return new HttpComponent(camel, engine);
    }

    void listen(int loops) throws IOException, InterruptedException {
        var tls = new Tls(settings).identity(Key.HTTP_TLS_CERT, Key.HTTP_TLS_KEY);
        internalPort = new Listener(settings.get(Key.INTERNAL_HOST), settings.get(Key.INTERNAL_PORT), null, 1)
                .listen(vertx, internalRouter, problems, lobbies);
        publicPort = new Listener(settings.get(Key.HTTP_HOST), settings.get(Key.HTTP_PORT), tls, loops)
                .listen(vertx, publicRouter, problems, lobbies);
        open = true;
    }

    Sessions sessions() {
        return sessions;
    }

    int publicPort() {
        return publicPort;
    }

    int internalPort() {
        return internalPort;
    }

    /** Refuses new work and waits for what is in flight. Health goes on answering meanwhile. */
    @Override
    public void close() {
        open = false;
        engines.get(0).refuseRequests();
        sessions.stop();
        long deadline = System.nanoTime() + DRAIN_LIMIT.toNanos();
        try {
            while (isBusy() && deadline - System.nanoTime() > 0) {
                TimeUnit.MILLISECONDS.sleep(10);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        engines.get(1).refuseRequests();
    }

    private boolean isBusy() {
        return sessions.size() > 0
                || hubs.isBusy()
                || engines.stream().anyMatch(engine -> engine.requestsInFlight() > 0);
    }
}
