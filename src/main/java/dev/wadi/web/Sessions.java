package dev.wadi.web;

import dev.wadi.auth.Caller;
import dev.wadi.event.Rejection;
import dev.wadi.subscribe.Hub;
import dev.wadi.subscribe.Shard;
import io.netty.channel.EventLoop;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import java.util.stream.Collectors;

/** A node's open sessions. Each event loop gets one shard, so an event crosses threads once a loop. */
public final class Sessions {
    private final Map<EventLoop, Shard> shards = new ConcurrentHashMap<>();
    private final Map<Session, EventLoop> open = new ConcurrentHashMap<>();
    private final Consumer<Session> forget = open::remove;
    private final Hub hub;
    private volatile boolean stopping;

    public Sessions(Hub hub) {
        this.hub = hub;
    }

    /** When the gateway ends the session, {@code hangUp} tells the client why and closes the connection. */
    public Session open(EventLoop loop, Caller caller, Consumer<Ending> hangUp) {
        Session session = new Session(loop, shards.computeIfAbsent(loop, hub::addShard), caller, hangUp, forget);
        open.put(session, loop);
        if (stopping) {
            stop(session, loop);
        }
        return session;
    }

    public void requireOpen() {
        if (stopping) {
            throw new Rejection(Rejection.Reason.UNAVAILABLE, Ending.STOPPING.reason());
        }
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

    private static void stop(Session session, EventLoop loop) {
        loop.execute(() -> session.end(Ending.STOPPING));
    }
}
