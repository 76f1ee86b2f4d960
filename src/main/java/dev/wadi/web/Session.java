package dev.wadi.web;

import dev.wadi.auth.Caller;
import dev.wadi.event.Rejection;
import dev.wadi.subscribe.Request;
import dev.wadi.subscribe.Shard;
import dev.wadi.subscribe.Sink;
import dev.wadi.subscribe.Subscription;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** One client's connection, whatever its protocol: who it is, until when, and what it subscribes to. For its loop only. */
public final class Session {
    private static final Duration LONGEST_TIMER = Duration.ofDays(365);
    private static final int MAX_QUEUED_ANSWER_BYTES = 1 << 20;
    private static final int ANSWER_OVERHEAD_BYTES = 256;

    private record Open(Request request, Subscription subscription) {}

    private final Map<String, Open> subscriptions = new HashMap<>(2);
    private final EventLoop loop;
    private final Shard shard;
    private final Consumer<Ending> hangUp;
    private final Consumer<Session> forget;
    private Caller caller;
    private @Nullable Future<?> expiry;
    private long queuedAnswerBytes;
    private boolean closed;

    Session(EventLoop loop, Shard shard, Caller caller, Consumer<Ending> hangUp, Consumer<Session> forget) {
        this.loop = loop;
        this.shard = shard;
        this.caller = caller;
        this.hangUp = hangUp;
        this.forget = forget;
        watchExpiry();
    }

    public Caller caller() {
        return caller;
    }

    public boolean isClosed() {
        return closed;
    }

    /** Whether subscribing under this id would stay within a number of subscriptions. */
    public boolean hasRoomFor(String id, int limit) {
        return subscriptions.size() < limit || subscriptions.containsKey(id);
    }

    /** Counts an answer that must wait behind a backlog. False once the client has asked for too many without reading. */
    public boolean mayQueueAnswer(int bytes) {
        queuedAnswerBytes += bytes + ANSWER_OVERHEAD_BYTES;
        return queuedAnswerBytes <= MAX_QUEUED_ANSWER_BYTES;
    }

    /** Replaces a subscription with the same id. Throws a {@link Rejection} if the token does not allow the request. */
    public void subscribe(String id, Request request, Sink sink) {
        if (!closed) {
            Subscription subscription = shard.subscribe(caller, request, sink);
            unsubscribe(id);
            subscriptions.put(id, new Open(request, subscription));
        }
    }

    public void unsubscribe(String id) {
        Open open = subscriptions.remove(id);
        if (open != null) {
            open.subscription().close();
        }
    }

    /** The connection has room again. */
    public void drained() {
        queuedAnswerBytes = 0;
        // The first to resume may fill the connection again, so it must not always be the same one.
        List<Open> turns = new ArrayList<>(subscriptions.values());
        Collections.shuffle(turns, ThreadLocalRandom.current());
        turns.forEach(open -> open.subscription().resume());
    }

    /** Goes on under another token, or throws a {@link Rejection} and changes nothing. */
    public void refresh(Caller next) {
        if (!next.tenant().equals(caller.tenant())) {
            throw new Rejection(
                    Rejection.Reason.FORBIDDEN, "The new token is for another tenant. Open another connection.");
        }
        subscriptions.values().forEach(open -> Shard.check(next, open.request()));
        subscriptions.values().forEach(open -> open.subscription().refresh(next));
        caller = next;
        watchExpiry();
    }

    /** Ends the subscriptions and has the protocol tell the client why. */
    public void end(Ending ending) {
        if (!closed) {
            close();
            hangUp.accept(ending);
        }
    }

    /** The client is gone. */
    public void close() {
        closed = true;
        subscriptions.values().forEach(open -> open.subscription().close());
        subscriptions.clear();
        watchExpiry();
        forget.accept(this);
    }

    private void watchExpiry() {
        if (expiry != null) {
            expiry.cancel(false);
        }
        if (!closed && caller.expiry().isBefore(Instant.now().plus(LONGEST_TIMER))) {
            long left = Duration.between(Instant.now(), caller.expiry()).toMillis();
            expiry = loop.schedule(() -> end(Ending.EXPIRED), left, TimeUnit.MILLISECONDS);
        }
    }
}
