package dev.wadi.web;

import dev.wadi.auth.Caller;
import dev.wadi.event.Rejection;
import dev.wadi.quota.Quotas;
import dev.wadi.subscribe.Hub;
import dev.wadi.subscribe.Request;
import dev.wadi.subscribe.Shard;
import io.netty.channel.EventLoop;
import io.vertx.core.http.HttpServerRequest;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A node's open sessions. Each event loop gets one shard, so an event crosses threads once a loop. */
public final class Sessions {
    /** The memory of a connection's URL and headers that is part of every connection's price. */
    private static final int USUAL_HEAD_BYTES = 4 << 10;

    /** What the sessions of one event loop share. */
    record Home(EventLoop loop, Shard shard, Unsent unsent, Quotas quotas, Consumer<Session> forget) {}

    private final Map<EventLoop, Home> homes = new ConcurrentHashMap<>();
    private final Map<Session, EventLoop> open = new ConcurrentHashMap<>();
    private final Hub hub;
    private final Quotas quotas;
    private final Duration stallLimit;
    private volatile boolean stopping;

    public Sessions(Hub hub, Quotas quotas, Duration stallLimit) {
        this.hub = hub;
        this.quotas = quotas;
        this.stallLimit = stallLimit;
    }

    /**
     * When the gateway ends the session, {@code hangUp} tells the client why and closes the connection. That happens
     * right after this call if the room that {@link #requireRoom} saw is gone.
     */
    public Session open(HttpServerRequest http, Caller caller, Outbox outbox, Consumer<Ending> hangUp) {
        EventLoop loop = Requests.loop(http);
        Session session = new Session(homes.computeIfAbsent(loop, this::settle), caller, outbox, hangUp);
        open.put(session, loop);
        session.admit(excessBytes(http));
        if (stopping) {
            stop(session, loop);
        }
        return session;
    }

    /** Throws a {@link Rejection} while a refusal can still be an HTTP status. */
    public void requireRoom(HttpServerRequest http, Caller caller) {
        if (stopping) {
            throw new Rejection(Rejection.Reason.UNAVAILABLE, Ending.STOPPING.reason());
        }
        quotas.connections.requireRoom(caller.tenant(), 1);
        quotas.sockets.requireRoom(caller.tenant(), 1);
        quotas.subscriptionMemory.requireRoom(caller.tenant(), excessBytes(http));
    }

    /** The same, for the subscription that the session will have. */
    public void requireRoom(Caller caller, Request request) {
        quotas.replays.requireRoom(caller.tenant(), request.isReplay() ? 1 : 0);
        quotas.subscriptionMemory.requireRoom(caller.tenant(), request.weight());
    }

    public int size() {
        return open.size();
    }

    /** For any thread: a session's caller is immutable, and a refresh keeps its tenant. */
    public Map<String, Long> countByTenant() {
        return open.keySet().stream()
                .collect(Collectors.groupingBy(session -> session.caller().tenant(), Collectors.counting()));
    }

    /** Tells every client to reconnect, and takes no new one. */
    public void stop() {
        stopping = true;
        open.forEach(Sessions::stop);
    }

    private Home settle(EventLoop loop) {
        Shard shard = hub.addShard(loop, task -> afterOthers(loop, task));
        return new Home(loop, shard, new Unsent(loop, quotas.unsent, stallLimit), quotas, open::remove);
    }

    /**
     * A loop that is busy with writes would keep its core from the threads that bring it events, which then arrive late
     * and go out in smaller writes. And unlike a task that is merely submitted, a scheduled one waits until the loop has
     * looked at its sockets.
     */
    @SuppressWarnings({"FutureReturnValueIgnored", "ThreadPriorityCheck"}) // Only speed depends on either.
    private static void afterOthers(EventLoop loop, Runnable task) {
        Thread.yield();
        loop.schedule(task, 0, TimeUnit.NANOSECONDS);
    }

    private static long excessBytes(HttpServerRequest http) {
        return Math.max(0, Requests.headBytes(http) - USUAL_HEAD_BYTES);
    }

    private static void stop(Session session, EventLoop loop) {
        loop.execute(() -> session.end(Ending.STOPPING));
    }
}
