package dev.wadi.log.memory;

import dev.wadi.event.Rejection;
import dev.wadi.log.DeadLetters;
import dev.wadi.log.Entry;
import dev.wadi.log.LocalConsumer;
import dev.wadi.log.Pull;
import java.time.Duration;
import java.util.HashMap;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Set;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** Dead letters in this process's memory. */
final class MemoryDeadLetters implements DeadLetters {
    /** With this much kept or redriven, further letters are refused. */
    private static final long MAX_BYTES = 64 << 20;

    private record Key(String consumer, String id) {}

    private record Kept(long number, Letter letter, Entry entry, int size) {}

    private final Map<Key, Kept> letters = new LinkedHashMap<>();
    private final Map<String, Redriven> queues = new HashMap<>();
    private final Set<Key> begun = new HashSet<>();
    private long count;
    private long bytes;

    @Override
    public synchronized boolean beginLast(String consumer, String id) {
        return begun.add(new Key(consumer, id));
    }

    @Override
    public synchronized void finishLast(String consumer, String id) {
        begun.remove(new Key(consumer, id));
    }

    @Override
    public synchronized void put(Letter letter, Entry entry) {
        if (bytes > MAX_BYTES) {
            throw new Rejection(Rejection.Reason.UNAVAILABLE, "The dead letters fill their memory. Drop some.");
        }
        drop(letter.consumer(), letter.id());
        int size = entry.event().toJson().length + letter.error().length();
        bytes += size;
        letters.put(new Key(letter.consumer(), letter.id()), new Kept(++count, letter, entry, size));
    }

    @Override
    public synchronized Listing list(@Nullable String consumer, @Nullable String after, int limit) {
        long from = after == null ? 0 : Long.parseLong(after);
        List<Kept> page = letters.values().stream()
                .filter(kept -> kept.number() > from
                        && (consumer == null || consumer.equals(kept.letter().consumer())))
                .limit(limit)
                .toList();
        return new Listing(
                page.stream().map(Kept::letter).toList(),
                page.size() < limit ? null : Long.toString(page.get(limit - 1).number()));
    }

    @Override
    public synchronized @Nullable Letter find(String consumer, String id) {
        Kept kept = letters.get(new Key(consumer, id));
        return kept == null ? null : kept.letter();
    }

    @Override
    public synchronized @Nullable Entry entry(Letter letter) {
        Kept kept = letters.get(new Key(letter.consumer(), letter.id()));
        return kept == null ? null : kept.entry();
    }

    @Override
    public synchronized boolean redrive(String consumer, String id) {
        Kept kept = letters.remove(new Key(consumer, id));
        if (kept != null) {
            queue(consumer).waiting.put(++count, kept);
            notifyAll();
        }
        return kept != null;
    }

    @Override
    public synchronized boolean drop(String consumer, String id) {
        return release(letters.remove(new Key(consumer, id)));
    }

    @Override
    public synchronized Pull redriven(String consumer, Duration ackWait) {
        Redriven queue = queue(consumer);
        return queue.consumer.configure(queue, ackWait, Integer.MAX_VALUE);
    }

    private Redriven queue(String consumer) {
        return queues.computeIfAbsent(consumer, name -> new Redriven());
    }

    private boolean release(@Nullable Kept kept) {
        bytes -= kept == null ? 0 : kept.size();
        return kept != null;
    }

    private final class Redriven implements LocalConsumer.Source {
        final NavigableMap<Long, Kept> waiting = new TreeMap<>();
        final LocalConsumer consumer = new LocalConsumer(MemoryDeadLetters.this, this, 1);

        @Override
        public @Nullable Item atOrAfter(long number) {
            Map.Entry<Long, Kept> next = waiting.ceilingEntry(number);
            return next == null ? null : new Item(next.getKey(), next.getValue().entry());
        }

        @Override
        public void settled(long number) {
            release(waiting.remove(number));
        }
    }
}
