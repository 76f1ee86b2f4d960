package dev.wadi.subscribe;

import dev.wadi.auth.Caller;
import java.util.ArrayList;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Queue;
import java.util.Set;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;

/**
 * The subscriptions of one thread. It takes from the tail whatever has come since its last round, so batches grow under
 * load and a lone event does not wait.
 */
public final class Shard {
    private static final int ROUND_BYTES = 2 << 20;

    /** Past this, further transient events are dropped and counted. */
    private static final int MAX_TRANSIENT_BYTES = 16 << 20;

    final Tail tail;
    final History history;
    final DeliveryStats stats;
    final AudienceIndex audiences;
    final long stallTicks;

    private final Executor thread;
    private final Executor nextTurn;
    private final Unflushed unflushed;
    private final AtomicBoolean roundDue = new AtomicBoolean();
    private final Queue<Rendered> transients = new ConcurrentLinkedQueue<>();
    private final AtomicLong transientBytes = new AtomicLong();
    private final Set<Subscription> awaitingRound = new LinkedHashSet<>();
    private volatile Tail.Mark mark;

    /** With no subscriptions, the shard is not woken and its mark means nothing. */
    private volatile boolean empty = true;

    Shard(
            Executor thread,
            Executor nextTurn,
            Unflushed unflushed,
            Tail tail,
            History history,
            AudienceIndex audiences,
            DeliveryStats stats,
            long stallTicks) {
        this.thread = thread;
        this.nextTurn = nextTurn;
        this.unflushed = unflushed;
        this.tail = tail;
        this.history = history;
        this.audiences = audiences;
        this.stats = stats;
        this.stallTicks = stallTicks;
        this.mark = tail.end();
    }

    /** Throws the {@link dev.wadi.event.Rejection} that {@link #subscribe} would, if any. */
    public static void check(Caller caller, Request request) {
        Selection.of(caller, request);
    }

    /** Call it on the shard's thread, and not from a sink. The sink hears nothing before this returns. */
    public Subscription subscribe(Caller caller, Request request, Sink sink) {
        Subscription subscription = new Subscription(this, Selection.of(caller, request), request, sink);
        if (empty) {
            empty = false;
            mark = tail.end();
        }
        stats.subscriptions.increment();
        subscription.resume();
        return subscription;
    }

    void leave(Audience audience, Subscription subscription) {
        audiences.leave(audience, subscription);
        awaitingRound.remove(subscription);
        stats.subscriptions.decrement();
        empty = audiences.all().isEmpty();
    }

    /** Every audience has been offered the events up to here. */
    Tail.Mark mark() {
        return mark;
    }

    void resumeAfterRound(Subscription subscription) {
        awaitingRound.add(subscription);
    }

    void later(Runnable task) {
        thread.execute(task);
    }

    boolean isFarBehind() {
        return !empty && tail.isFarBehind(mark);
    }

    void wake() {
        if (!empty && !roundDue.get() && !roundDue.getAndSet(true)) {
            later(this::round);
        }
    }

    void offerTransient(Rendered event) {
        if (empty) {
            return;
        }
        if (transientBytes.get() > MAX_TRANSIENT_BYTES) {
            stats.transientDropped.increment();
            return;
        }
        transientBytes.addAndGet(event.weight());
        transients.add(event);
        if (!roundDue.getAndSet(true)) {
            later(this::round);
        }
    }

    void tick() {
        later(() -> forEach(Subscription::tick));
    }

    private void round() {
        roundDue.set(false);
        Tail.Stretch stretch = tail.after(mark, Long.MAX_VALUE, ROUND_BYTES);
        if (stretch == null) {
            unflushed.flushAll();
            forEach(Subscription::relocate);
            mark = tail.end();
        } else {
            stretch.events().forEach(this::offer);
            mark = new Tail.Mark(mark.run(), mark.epoch(), stretch.through());
            if (stretch.through() < tail.end().offset()) {
                wake();
            }
        }
        if (!awaitingRound.isEmpty()) {
            awaitingRound.forEach(Subscription::resume);
            awaitingRound.clear();
        }
        if (!transients.isEmpty()) {
            takeTransients().forEach(this::offer);
        }
        if (unflushed.flushSlice() && !roundDue.getAndSet(true)) {
            nextTurn.execute(this::round);
        }
    }

    private List<Rendered> takeTransients() {
        List<Rendered> taken = new ArrayList<>();
        long bytes = 0;
        for (Rendered event = transients.poll(); event != null; event = transients.poll()) {
            taken.add(event);
            bytes += event.weight();
        }
        transientBytes.addAndGet(-bytes);
        return taken;
    }

    private void offer(Rendered event) {
        unflushed.count(event);
        audiences.offer(event, unflushed);
    }

    private void forEach(Consumer<Subscription> action) {
        audiences.all().forEach(audience -> audience.members().forEach(action));
    }
}
