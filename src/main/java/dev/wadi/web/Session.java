package dev.wadi.web;

import dev.wadi.auth.Caller;
import dev.wadi.event.Rejection;
import dev.wadi.quota.Quota;
import dev.wadi.subscribe.Request;
import dev.wadi.subscribe.Shard;
import dev.wadi.subscribe.Sink;
import dev.wadi.subscribe.Subscription;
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

    private record Open(Request request, Subscription subscription, Quota.Claim memory, Quota.Claim replay) {
        void close() {
            subscription.close();
            memory.release();
            replay.release();
        }
    }

    private final Map<String, Open> subscriptions = new HashMap<>(2);
    private final Sessions.Home home;
    private final Consumer<Ending> hangUp;
    private final Unsent.Account unsent;
    private final Quota.Claim connection;
    private final Quota.Claim socket;
    private final Quota.Claim memory;
    private long headBytes;
    private Caller caller;
    private @Nullable Future<?> expiry;
    private long queuedAnswerBytes;
    private boolean closed;

    Session(Sessions.Home home, Caller caller, Outbox outbox, Consumer<Ending> hangUp) {
        this.home = home;
        this.caller = caller;
        this.hangUp = hangUp;
        this.unsent = home.unsent().open(caller.tenant(), outbox, this);
        this.connection = home.quotas().connections.claim(caller.tenant());
        this.socket = home.quotas().sockets.claim(caller.tenant());
        this.memory = home.quotas().subscriptionMemory.claim(caller.tenant());
        watchExpiry();
    }

    void admit(long excessHeadBytes) {
        try {
            connection.take(1);
            socket.take(1);
            memory.take(excessHeadBytes);
            headBytes = excessHeadBytes;
        } catch (Rejection e) {
            refuse(e);
        }
    }

    /** States how much of the client's input is kept, or throws a {@link Rejection}. */
    public void holdInput(long bytes) {
        if (!closed) {
            memory.resize(headBytes + bytes);
        }
    }

    /** Whether the tenant's readers have so much waiting for them that none is sent more for now. */
    public boolean isHeldBack() {
        return unsent.isHeldBack();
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

    /** Replaces a subscription with the same id. Throws a {@link Rejection} if the token or a quota forbids it. */
    public void subscribe(String id, Request request, Sink sink) {
        if (closed) {
            return;
        }
        Shard.check(caller, request);
        Quota.Claim filter = home.quotas().subscriptionMemory.claim(caller.tenant());
        Quota.Claim replay = home.quotas().replays.claim(caller.tenant());
        try {
            filter.take(request.weight());
            replay.take(request.isReplay() ? 1 : 0);
        } catch (Rejection e) {
            filter.release();
            throw e;
        }
        Subscription subscription = home.shard().subscribe(caller, request, unsent.watch(sink));
        unsubscribe(id);
        subscriptions.put(id, new Open(request, subscription, filter, replay));
    }

    /** For a connection that is nothing but this subscription, and so ends if it is refused. */
    public void subscribe(Request request, Sink sink) {
        try {
            subscribe("", request, sink);
        } catch (Rejection e) {
            refuse(e);
        }
    }

    public void unsubscribe(String id) {
        Open open = subscriptions.remove(id);
        if (open != null) {
            open.close();
        }
    }

    /** The connection has room again. */
    public void drained() {
        queuedAnswerBytes = 0;
        unsent.update();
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
        subscriptions.values().forEach(Open::close);
        subscriptions.clear();
        watchExpiry();
        List.of(connection, socket, memory).forEach(Quota.Claim::release);
        home.forget().accept(this);
        // What is sent last is written after this call.
        home.loop().execute(unsent::update);
    }

    /** The protocol hears of it once it has finished setting the connection up. */
    private void refuse(Rejection why) {
        close();
        home.loop().execute(() -> hangUp.accept(Ending.of(why)));
    }

    private void watchExpiry() {
        if (expiry != null) {
            expiry.cancel(false);
        }
        if (!closed && caller.expiry().isBefore(Instant.now().plus(LONGEST_TIMER))) {
            long left = Duration.between(Instant.now(), caller.expiry()).toMillis();
            expiry = home.loop().schedule(() -> end(Ending.EXPIRED), left, TimeUnit.MILLISECONDS);
        }
    }
}
