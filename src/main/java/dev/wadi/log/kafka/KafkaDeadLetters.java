package dev.wadi.log.kafka;

import dev.wadi.event.Rejection;
import dev.wadi.log.DeadLetters;
import dev.wadi.log.Entry;
import dev.wadi.log.LocalConsumer;
import dev.wadi.log.Parcels;
import dev.wadi.log.Pull;
import java.time.Duration;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.UUID;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Dead letters in the ledger. Redriven ones are delivered by the node that holds their consumer.
 *
 * @param holds whether this node holds a consumer now
 */
record KafkaDeadLetters(Ledger ledger, Predicate<String> holds) implements DeadLetters {
    /** Every node has the ledger in memory. With this much in it, further letters are refused. */
    private static final long MAX_BYTES = 64 << 20;

    private static final String LETTER = "letter/";
    private static final String BEGUN = "begun/";
    private static final String REDRIVEN = "redriven/";

    private static String key(String kind, String consumer, String id) {
        return kind + consumer + "/" + id;
    }

    @Override
    public boolean beginLast(String consumer, String id) {
        return ledger.putFirst(key(BEGUN, consumer, id), new byte[] {1});
    }

    @Override
    public void finishLast(String consumer, String id) {
        ledger.put(key(BEGUN, consumer, id), null);
    }

    @Override
    public void put(Letter letter, Entry entry) {
        if (ledger.bytes() > MAX_BYTES) {
            throw new Rejection(Rejection.Reason.UNAVAILABLE, "The dead letters fill their 64 MiB. Drop some.");
        }
        // A key of its own, so that the removal of an earlier letter, which may still be on its way, cannot hit this
        // one.
        Set<String> earlier = copies(letter.consumer(), letter.id()).keySet();
        ledger.put(
                key(LETTER, letter.consumer(), letter.id() + "/" + UUID.randomUUID()),
                Parcels.join(letter, Parcels.pack(entry)));
        remove(earlier);
    }

    @Override
    public Listing list(@Nullable String consumer, @Nullable String after, int limit) {
        long from = after == null ? 0 : Long.parseLong(after);
        List<Ledger.Value> page =
                ledger.current().under(consumer == null ? LETTER : key(LETTER, consumer, "")).values().stream()
                        .filter(value -> value.version > from)
                        .sorted(Comparator.comparingLong(value -> value.version))
                        .limit(limit)
                        .toList();
        return new Listing(
                page.stream().map(value -> value.as(Letter.class)).toList(),
                page.size() < limit ? null : Long.toString(page.get(limit - 1).version));
    }

    private Map<String, Ledger.Value> copies(String consumer, String id) {
        return ledger.current().under(key(LETTER, consumer, id + "/"));
    }

    private static Ledger.@Nullable Value newest(Map<String, Ledger.Value> copies) {
        return copies.values().stream()
                .max(Comparator.comparingLong(value -> value.version))
                .orElse(null);
    }

    private boolean remove(Set<String> keys) {
        keys.forEach(key -> ledger.put(key, null));
        return !keys.isEmpty();
    }

    @Override
    public @Nullable Letter find(String consumer, String id) {
        Ledger.Value kept = newest(copies(consumer, id));
        return kept == null ? null : kept.as(Letter.class);
    }

    @Override
    public @Nullable Entry entry(Letter letter) {
        Ledger.Value kept = newest(copies(letter.consumer(), letter.id()));
        return kept == null ? null : Parcels.entry(Parcels.rest(kept.bytes));
    }

    /** A crash between the two writes leaves the letter in both places, and never in neither. */
    @Override
    public boolean redrive(String consumer, String id) {
        Map<String, Ledger.Value> copies = copies(consumer, id);
        Ledger.Value kept = newest(copies);
        if (kept != null) {
            ledger.put(key(REDRIVEN, consumer, id + "/" + kept.version), Parcels.rest(kept.bytes));
        }
        return remove(copies.keySet());
    }

    @Override
    public boolean drop(String consumer, String id) {
        return remove(copies(consumer, id).keySet());
    }

    @Override
    public Pull redriven(String consumer, Duration ackWait) {
        return new Redriven(consumer, ackWait);
    }

    private final class Redriven implements Pull, LocalConsumer.Source {
        private final Map<Long, String> keys = new HashMap<>();
        private final String consumer;
        private final Duration ackWait;
        private @Nullable LocalConsumer queue;

        Redriven(String consumer, Duration ackWait) {
            this.consumer = consumer;
            this.ackWait = ackWait;
        }

        @Override
        public @Nullable Delivery next(int room, Duration wait) throws InterruptedException {
            if (!holds.test(consumer)) {
                queue = null;
                TimeUnit.NANOSECONDS.sleep(wait.toNanos());
                return null;
            }
            if (queue == null) {
                queue = new LocalConsumer(ledger, this, 1).configure(this, ackWait, Integer.MAX_VALUE);
            }
            return queue.next(room, wait);
        }

        @Override
        public @Nullable Item atOrAfter(long number) {
            var next = ledger.under(key(REDRIVEN, consumer, "")).entrySet().stream()
                    .filter(waiting -> waiting.getValue().created >= number)
                    .min(Comparator.comparingLong(waiting -> waiting.getValue().created))
                    .orElse(null);
            if (next == null) {
                return null;
            }
            keys.put(next.getValue().created, next.getKey());
            return new Item(next.getValue().created, Parcels.entry(next.getValue().bytes));
        }

        @Override
        public void settled(long number) {
            Optional.ofNullable(keys.remove(number)).ifPresent(ledger::discard);
        }

        @Override
        public void close() {}
    }
}
