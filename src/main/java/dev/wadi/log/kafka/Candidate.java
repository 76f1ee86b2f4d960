package dev.wadi.log.kafka;

import dev.wadi.event.Json;
import dev.wadi.log.Bounds;
import dev.wadi.log.Consumers;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This node's part in one consumer: it holds the current {@link Term}, or stands by for the next. */
final class Candidate {
    private static final Logger LOG = LoggerFactory.getLogger(Candidate.class);
    private static final long STANDBY_MILLIS = 50;

    private final Consumers.Spec spec;
    private final Ledger ledger;
    private final Topic topic;
    private final KafkaReader reader;
    private final Loop loop;
    private volatile @Nullable Term term;
    private volatile boolean releasing;
    private long seenVersion = -1;
    private long freeAt;

    Candidate(Consumers.Spec spec, Ledger ledger, Topic topic, KafkaReader reader) {
        this.spec = spec;
        this.ledger = ledger;
        this.topic = topic;
        this.reader = reader;
        this.loop = new Loop(spec.name(), this::step, this::leave);
        loop.start();
    }

    /** Null unless this node may deliver now. */
    @Nullable
    Term held() {
        Term current = term;
        return current != null && current.isLeased() ? current : null;
    }

    private void step() throws InterruptedException {
        Standing standing = Standing.of(ledger, spec.name());
        Term current = term;
        if (current == null) {
            if (standing != null && isFree(standing)) {
                claim(standing);
            }
            if (term == null) {
                TimeUnit.MILLISECONDS.sleep(STANDBY_MILLIS);
            }
        } else if (standing == null || !standing.keyOfTerm(standing.term()).equals(current.key()) || current.isLost()) {
            term = null;
            current.close();
            if (!current.isLost()) {
                ledger.discard(current.key());
            }
        } else {
            current.step();
        }
    }

    /** The silence is timed on this node's clock alone. */
    private boolean isFree(Standing standing) {
        if (standing.version() != seenVersion) {
            seenVersion = standing.version();
            freeAt = System.nanoTime()
                    + TimeUnit.MILLISECONDS.toNanos(standing.checkpoint().leaseMillis());
        }
        return System.nanoTime() - freeAt >= 0 && standing.declaration().epoch().equals(topic.knownEpoch());
    }

    private void claim(Standing standing) {
        Bounds log = topic.bounds(Duration.ZERO);
        Standing now = Standing.of(ledger.current(), spec.name());
        if (!standing.equals(now) || !log.epoch().equals(standing.declaration().epoch())) {
            return;
        }
        String key = standing.keyOfTerm(standing.term() + 1);
        Standing.Checkpoint last = standing.checkpoint();
        Standing.Checkpoint first = new Standing.Checkpoint(Term.lease(spec).toMillis(), last.through(), last.runs());
        if (ledger.putFirst(key, Json.bytes(first))) {
            term = new Term(ledger, key, first, spec, log, topic, reader);
            ledger.under(Standing.terms(spec.name())).headMap(key).keySet().stream()
                    .filter(old -> old.contains(standing.declaration().id()))
                    .forEach(ledger::discard);
        }
    }

    private void leave() {
        Term last = term;
        term = null;
        if (last != null) {
            try (last) {
                if (releasing) {
                    last.release();
                }
            } catch (RuntimeException e) {
                LOG.warn("The consumer {} goes to another node when its lease ends: {}", spec.name(), e.getMessage());
            }
        }
    }

    /** Saves what is settled, and hands the consumer over. */
    void resign() {
        releasing = true;
        loop.finish();
    }

    /** As a crash does. */
    void abandon() {
        loop.close();
    }
}
