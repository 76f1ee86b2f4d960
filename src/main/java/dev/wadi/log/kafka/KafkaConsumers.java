package dev.wadi.log.kafka;

import dev.wadi.event.Event;
import dev.wadi.event.Json;
import dev.wadi.event.Rejection;
import dev.wadi.log.Bounds;
import dev.wadi.log.Consumers;
import dev.wadi.log.DeadLetters;
import dev.wadi.log.Entry;
import dev.wadi.log.Page;
import dev.wadi.log.Positions;
import dev.wadi.log.Pull;
import dev.wadi.log.Query;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.NavigableMap;
import java.util.Objects;
import java.util.Optional;
import java.util.UUID;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Consumers and their positions in the ledger. The readers of one name on this node share one {@link Candidate}. */
final class KafkaConsumers implements Consumers, Positions, AutoCloseable {
    private static final long STANDBY_NANOS = Duration.ofMillis(20).toNanos();

    /** Kafka has no index, so the previous event of a subject is sought by reading back, at most this far. */
    private static final long MAX_LOOK_BACK = 100_000;

    private final Map<String, Candidate> candidates = new ConcurrentHashMap<>();
    private final Map<String, Integer> readers = new HashMap<>();
    private final Topic topic;
    private final Ledger ledger;
    private final KafkaReader reader;
    private final DeadLetters deadLetters;

    KafkaConsumers(Topic topic, Ledger ledger, KafkaReader reader) {
        this.topic = topic;
        this.ledger = ledger;
        this.reader = reader;
        this.deadLetters = new KafkaDeadLetters(ledger, name -> held(name) != null);
    }

    @Override
    public Bounds bounds(Spec consumer) {
        return reader.bounds();
    }

    @Override
    public void declare(Spec consumer, long from) {
        consumer.requireWholeLog();
        String epoch = topic.epoch(Duration.ZERO);
        Standing standing = Standing.of(ledger.current(), consumer.name());
        if (standing == null || !standing.declaration().epoch().equals(epoch)) {
            ledger.under(Standing.terms(consumer.name())).keySet().forEach(ledger::discard);
            ledger.put(
                    Standing.key(consumer.name()),
                    Json.bytes(new Standing.Declaration(UUID.randomUUID().toString(), epoch, from)));
        }
    }

    @Override
    public @Nullable Progress progress(Spec consumer) {
        Standing standing = Standing.of(ledger.current(), consumer.name());
        Bounds log = reader.bounds();
        if (standing == null || !standing.declaration().epoch().equals(log.epoch())) {
            return null;
        }
        Standing.Checkpoint saved = standing.checkpoint();
        NavigableMap<Long, Integer> unsettled = saved.unsettled();
        return new Progress(
                log.epoch(),
                log.first() - 1,
                unsettled.isEmpty() ? saved.through() : unsettled.firstKey() - 1,
                unsettled.size() + Math.max(0, log.last() - Math.max(saved.through(), log.first() - 1)));
    }

    private @Nullable Term held(String name) {
        Candidate candidate = candidates.get(name);
        return candidate == null ? null : candidate.held();
    }

    @Override
    public synchronized Pull pull(Spec consumer) {
        String name = consumer.name();
        readers.merge(name, 1, Integer::sum);
        candidates.computeIfAbsent(name, absent -> new Candidate(consumer, ledger, topic, reader));
        return new Pull() {
            @Override
            public @Nullable Delivery next(int room, Duration wait) throws InterruptedException {
                Term term = held(name);
                if (term != null) {
                    return term.pull().next(room, wait);
                }
                TimeUnit.NANOSECONDS.sleep(Math.min(wait.toNanos(), STANDBY_NANOS));
                return null;
            }

            @Override
            public void close() {
                leave(name);
            }
        };
    }

    private synchronized void leave(String name) {
        if (readers.computeIfPresent(name, (same, count) -> count == 1 ? null : count - 1) == null) {
            Optional.ofNullable(candidates.remove(name)).ifPresent(Candidate::resign);
        }
    }

    @Override
    public long previous(@Nullable String stream, Entry entry) {
        Event event = entry.event();
        Query.Slice subject = new Query.Slice(event.tenant(), event.type(), event.resource());
        long until = entry.offset() - 1;
        for (long span = 100; until > 0; span *= 10) {
            if (span > MAX_LOOK_BACK) {
                throw new Rejection(
                        Rejection.Reason.UNSUPPORTED,
                        "'previousOffset' looks back " + MAX_LOOK_BACK + " events on this log, and found none of this"
                                + " subject. Drop the option, or run Wadi on JetStream or Redis.");
            }
            long start = Math.max(0, entry.offset() - 1 - span);
            long found = 0;
            long first = 1;
            for (long through = start; through < until; ) {
                Page page =
                        reader.read(new Query(subject, entry.epoch(), through + 1, until, 1000, 1 << 20, "previous"));
                if (!page.bounds().epoch().equals(entry.epoch())
                        || page.bounds().last() < until) {
                    return 0;
                }
                found = page.entries().stream().mapToLong(Entry::offset).max().orElse(found);
                first = page.bounds().first();
                through = page.through();
            }
            if (found > 0 || first > start) {
                return found;
            }
            until = start;
        }
        return 0;
    }

    @Override
    public void delete(@Nullable String stream, String name) {
        var terms = ledger.current().under(Standing.terms(name)).keySet();
        ledger.put(Standing.key(name), null);
        terms.forEach(ledger::discard);
    }

    @Override
    public Positions positions() {
        return this;
    }

    @Override
    public DeadLetters deadLetters() {
        return deadLetters;
    }

    @Override
    public @Nullable Position find(String consumer) {
        Ledger.Value saved = ledger.current().get(positionKey(consumer));
        return saved == null ? null : saved.as(Position.class);
    }

    @Override
    public Position establish(String consumer, Position first) {
        ledger.putFirst(positionKey(consumer), Json.bytes(first));
        return Objects.requireNonNullElse(find(consumer), first);
    }

    @Override
    public void save(String consumer, Position position) {
        ledger.put(positionKey(consumer), Json.bytes(position));
    }

    @Override
    public void remove(String consumer) {
        ledger.put(positionKey(consumer), null);
    }

    private static String positionKey(String consumer) {
        return "position/" + consumer;
    }

    @Override
    public void close() {
        candidates.values().forEach(Candidate::abandon);
    }
}
