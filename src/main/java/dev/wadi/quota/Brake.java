package dev.wadi.quota;

import dev.wadi.log.EventWriter;
import dev.wadi.log.Outgoing;
import dev.wadi.log.Receipt;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.LongSupplier;

/**
 * A log stores faster than a node reads it back, and every tenant's events wait in that one line. So while the feed is
 * far behind, a tenant that publishes much gets its answers late. That slows a client which waits for them, and uses up
 * the share in flight of one that does not. A tenant that publishes little never waits.
 */
public final class Brake {
    private static final long FAR_EVENTS = 25_000;
    private static final long FAR_BYTES = 48 << 20;

    /** Whatever the feed does, a tenant goes on at 5,000 small events a second, or 20 MB. */
    private static final long EVENT_NANOS = 200_000;

    private static final long BYTE_NANOS = 50;
    private static final long GRACE_NANOS = Duration.ofMillis(250).toNanos();
    private static final long LONGEST_NANOS = Duration.ofSeconds(5).toNanos();
    private static final Executor SOON = CompletableFuture.delayedExecutor(10, TimeUnit.MILLISECONDS, Runnable::run);

    /** It goes when the feed reaches the offset, or at the time. */
    private record Held(long offset, long time, CompletableFuture<Boolean> go) {}

    public final LongAdder delayed = new LongAdder();

    /** For each tenant, when what it has stored is paid for. Its entry ends then. */
    private final Map<String, Long> paidAt = new HashMap<>();

    private final LongSupplier feed;
    private final LongSupplier nanos;

    /** Bounded by the requests in flight. */
    private List<Held> held = new ArrayList<>();

    private boolean looking;

    /** @param feed the offset that the feed has reached */
    public Brake(LongSupplier feed, LongSupplier nanos) {
        this.feed = feed;
        this.nanos = nanos;
    }

    public EventWriter on(EventWriter writer) {
        return events -> writer.append(events).thenCompose(receipts -> pass(events, receipts));
    }

    private CompletableFuture<List<Receipt>> pass(List<Outgoing> events, List<Receipt> receipts) {
        if (events.isEmpty()) {
            return CompletableFuture.completedFuture(receipts);
        }
        long bytes = 0;
        for (Outgoing event : events) {
            bytes += event.json().length;
        }
        long near = receipts.getLast().offset() - Math.min(FAR_EVENTS, FAR_BYTES * events.size() / bytes);
        if (feed.getAsLong() >= near) {
            return CompletableFuture.completedFuture(receipts);
        }
        long cost = Math.max(events.size() * EVENT_NANOS, bytes * BYTE_NANOS);
        return hold(events.get(0).event().tenant(), cost, near).thenApply(go -> receipts);
    }

    private synchronized CompletableFuture<Boolean> hold(String tenant, long cost, long offset) {
        long now = nanos.getAsLong();
        long debt = Math.min(LONGEST_NANOS, Math.max(0, paidAt.getOrDefault(tenant, now) - now) + cost);
        paidAt.put(tenant, now + debt);
        if (!looking) {
            looking = true;
            SOON.execute(this::look);
        }
        if (debt <= GRACE_NANOS) {
            return CompletableFuture.completedFuture(true);
        }
        delayed.increment();
        Held answer = new Held(offset, now + debt - GRACE_NANOS, new CompletableFuture<>());
        held.add(answer);
        return answer.go();
    }

    private void look() {
        takeDue().forEach(answer -> answer.go().complete(true));
    }

    private synchronized List<Held> takeDue() {
        long now = nanos.getAsLong();
        long reached = feed.getAsLong();
        List<Held> due = new ArrayList<>();
        List<Held> staying = new ArrayList<>();
        held.forEach(answer -> (reached >= answer.offset() || now - answer.time() >= 0 ? due : staying).add(answer));
        held = staying;
        paidAt.values().removeIf(time -> now - time >= 0);
        looking = !held.isEmpty() || !paidAt.isEmpty();
        if (looking) {
            SOON.execute(this::look);
        }
        return due;
    }
}
