package dev.wadi.log.memory;

import dev.wadi.event.Attributes;
import dev.wadi.event.Event;
import dev.wadi.event.EventParser;
import dev.wadi.log.Bounds;
import dev.wadi.log.Condition;
import dev.wadi.log.Consumers;
import dev.wadi.log.Entry;
import dev.wadi.log.EventLog;
import dev.wadi.log.EventReader;
import dev.wadi.log.EventWriter;
import dev.wadi.log.LocalFeed;
import dev.wadi.log.Outgoing;
import dev.wadi.log.Page;
import dev.wadi.log.PageFiller;
import dev.wadi.log.Pull;
import dev.wadi.log.Query;
import dev.wadi.log.Receipt;
import dev.wadi.log.Trace;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** A log for one node that ends with its process. When it is full, the oldest events expire. */
public final class MemoryLog implements EventLog, EventWriter, EventReader {
    private static final int MAX_EVENT_BYTES = 1 << 20;
    private static final long DUPLICATE_WINDOW_NANOS = DUPLICATE_WINDOW.toNanos();

    /** Past this many events in one window, the window shrinks. */
    private static final int MAX_IDENTITIES = 500_000;

    private record Seen(long offset, long nanos) {}

    private final String epoch = UUID.randomUUID().toString().substring(24);
    private final Map<Long, byte[]> events = new HashMap<>();
    private final Map<UUID, Seen> identities = new LinkedHashMap<>();
    private final Map<Long, Trace> traces = new ConcurrentHashMap<>();
    private final Consumers consumers = new MemoryConsumers(this);
    private final long maxEvents;
    private final long maxBytes;
    private final LastOffsets lastOffsets = new LastOffsets();
    private long first = 1;
    private long last;
    private long bytes;

    public MemoryLog(long maxEvents, long maxBytes) {
        this.maxEvents = maxEvents;
        this.maxBytes = maxBytes;
    }

    @Override
    public synchronized CompletableFuture<List<Receipt>> append(List<Outgoing> batch) {
        try {
            batch.forEach(event -> event.requireFit(0, MAX_EVENT_BYTES));
            Condition condition = Condition.of(batch);
            forgetOldIdentities();
            if (condition != null && !identities.containsKey(batch.get(0).identity())) {
                lastOffsets.require(condition, batch.get(0));
            }
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
        List<Receipt> receipts = new ArrayList<>();
        batch.forEach(event -> receipts.add(store(event)));
        lastOffsets.expireBefore(first);
        notifyAll();
        return CompletableFuture.completedFuture(receipts);
    }

    private void forgetOldIdentities() {
        long now = System.nanoTime();
        Iterator<Seen> oldest = identities.values().iterator();
        while (oldest.hasNext()
                && (now - oldest.next().nanos() > DUPLICATE_WINDOW_NANOS || identities.size() > MAX_IDENTITIES)) {
            oldest.remove();
        }
    }

    private Receipt store(Outgoing event) {
        Seen earlier = identities.putIfAbsent(event.identity(), new Seen(last + 1, System.nanoTime()));
        if (earlier != null) {
            return new Receipt(epoch, earlier.offset(), true);
        }
        events.put(++last, event.json());
        if (event.trace() != null) {
            traces.put(last, event.trace());
        }
        bytes += event.json().length;
        lastOffsets.note(event, last);
        while (events.size() > maxEvents || bytes > maxBytes) {
            traces.remove(first);
            byte[] expired = events.remove(first++);
            bytes -= expired == null ? 0 : expired.length;
        }
        return new Receipt(epoch, last, false);
    }

    @Override
    public synchronized Bounds bounds() {
        return new Bounds(epoch, first, last);
    }

    @Override
    public Page read(Query query) {
        PageFiller page = new PageFiller(query);
        Bounds before = bounds();
        page.passTo(before.first() - 1);
        while (!page.isDone() && page.through() < before.last()) {
            long offset = page.through() + 1;
            byte[] json = json(offset);
            page.offer(offset, json == null ? 0 : json.length, json == null ? null : entry(offset, json));
        }
        return page.finish(bounds());
    }

    private synchronized byte @Nullable [] json(long offset) {
        return events.get(offset);
    }

    private Entry entry(long offset, byte[] json) {
        Event event = EventParser.ACCEPTED.structured(json);
        Trace trace = traces.get(offset);
        return Entry.of(epoch, offset, event, name -> switch (name) {
            case Trace.PARENT -> trace == null ? null : trace.parent();
            case Trace.STATE -> trace == null ? null : trace.state();
            case Entry.Headers.OBSERVED -> event.get(Attributes.OBSERVED_OFFSET);
            default -> null;
        });
    }

    synchronized @Nullable Entry atOrAfter(long from) {
        long offset = Math.max(from, first);
        byte[] json = json(offset);
        return json == null ? null : entry(offset, json);
    }

    /** The oldest event at or after the offset, waiting for one if need be. */
    @Nullable
    Entry await(long from, long nanos) throws InterruptedException {
        long offset;
        byte[] json;
        synchronized (this) {
            long deadline = System.nanoTime() + nanos;
            while (last < Math.max(from, first) && deadline - System.nanoTime() > 0) {
                TimeUnit.NANOSECONDS.timedWait(this, deadline - System.nanoTime());
            }
            offset = Math.max(from, first);
            json = events.get(offset);
        }
        return json == null ? null : entry(offset, json);
    }

    @Override
    public Pull feed(String name, Duration ackWait, int maxDeliveries) {
        AtomicLong through = new AtomicLong(bounds().last());
        return new LocalFeed(
                nanos -> {
                    Entry entry = await(through.get() + 1, nanos);
                    if (entry != null) {
                        through.set(entry.offset());
                    }
                    return entry;
                },
                maxDeliveries);
    }

    @Override
    public long unreadable() {
        return 0;
    }

    @Override
    public EventWriter writer() {
        return this;
    }

    @Override
    public EventReader reader() {
        return this;
    }

    @Override
    public Consumers consumers() {
        return consumers;
    }

    @Override
    public String name() {
        return "memory-log";
    }

    @Override
    public Health health() {
        return new Health(true, "Events are kept in memory and end with the process");
    }

    @Override
    public void close() {}
}
