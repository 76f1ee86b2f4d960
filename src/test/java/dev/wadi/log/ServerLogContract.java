package dev.wadi.log;

import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.event.Rejection;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What a log that lives on a server promises besides. */
public abstract class ServerLogContract extends EventLogContract {
    /** A new, empty log on the server that {@link #crashAndRestart} ends. */
    protected abstract EventLog openToCrash(String environment) throws Exception;

    protected abstract void crashAndRestart(Runnable whileDown) throws Exception;

    /** As an operator does who deletes the log. */
    protected abstract void deleteLog() throws Exception;

    private Receipt insist(Outgoing event) {
        return eventually()
                .ignoreExceptionsMatching(
                        e -> Rejection.in(e) != null && Rejection.in(e).reason().retryable())
                .until(() -> log.writer().append(List.of(event)).join().get(0), Objects::nonNull);
    }

    @Test
    void aCrashUnderLoadLosesNothingAcknowledgedAndRetriesStoreNothingTwice() throws Exception {
        log.close();
        log = openToCrash(environment);
        String epoch = log.reader().bounds().epoch();
        Map<String, Long> acknowledged = new ConcurrentHashMap<>();
        AtomicBoolean going = new AtomicBoolean(true);
        Runnable publisher = () -> {
            while (going.get()) {
                Outgoing event = event("a", "\"type\":\"t\"");
                acknowledged.put(event.event().id(), insist(event).offset());
            }
        };
        var publishers = IntStream.range(0, 8)
                .mapToObj(i -> CompletableFuture.runAsync(publisher, Thread::startVirtualThread))
                .toList();
        try {
            eventually().until(() -> acknowledged.size() > 200);
            crashAndRestart(() -> assertThat(log.health().ready()).isFalse());
            int before = acknowledged.size();
            eventually().until(() -> acknowledged.size() > before + 200);
        } finally {
            going.set(false);
        }
        publishers.forEach(CompletableFuture::join);

        eventually().until(() -> log.health().ready());
        Bounds bounds = log.reader().bounds();
        assertThat(bounds.epoch()).isEqualTo(epoch);
        assertThat(readAll(Query.Slice.ALL, 1, bounds.last(), 1000, 1 << 20).stream()
                        .collect(Collectors.toMap(entry -> entry.event().id(), Entry::offset)))
                .isEqualTo(acknowledged);
    }

    @Test
    void aReplacedLogHasANewEpochAndKnowsNothingOfTheOld() throws Exception {
        Outgoing event = event("a", "\"type\":\"t\"");
        appendMany(3, 1);
        String old = insist(event).epoch();
        try (Pull feed = log.reader().feed("feed", Duration.ofSeconds(30), 5)) {
            deleteLog();
            String fresh = eventually()
                    .ignoreExceptions()
                    .until(() -> log.reader().bounds().epoch(), epoch -> !epoch.equals(old));

            assertThat(insist(event)).isEqualTo(new Receipt(fresh, 1, false));
            assertThat(log.reader()
                            .read(new Query(Query.Slice.ALL, old, 1, 1, 10, 1000, "replay-test"))
                            .bounds())
                    .isEqualTo(new Bounds(fresh, 1, 1));
            Pull.Delivery next = eventually()
                    .ignoreExceptions()
                    .until(
                            () -> {
                                appendMany(1, 1);
                                return feed.next(10, Duration.ofMillis(200));
                            },
                            Objects::nonNull);
            assertThat(next.entry().epoch()).isEqualTo(fresh);
        }
    }

    @Test
    void retriesThatRaceThroughTwoNodesAreReadOnceAtTheOffsetOfBothReceipts() throws Exception {
        Map<String, Long> stored = new HashMap<>();
        try (EventLog other = open(environment)) {
            for (int round = 0; round < 20; round++) {
                List<Outgoing> batch = IntStream.range(0, 10)
                        .mapToObj(i -> event("a", "\"type\":\"t\""))
                        .toList();
                var here = log.writer().append(batch);
                var there = other.writer().append(batch);
                for (int i = 0; i < batch.size(); i++) {
                    Receipt receipt = here.join().get(i);
                    assertThat(there.join().get(i))
                            .isEqualTo(new Receipt(receipt.epoch(), receipt.offset(), !receipt.duplicate()));
                    stored.put(batch.get(i).event().id(), receipt.offset());
                }
            }
        }
        long last = log.reader().bounds().last();
        for (long from : List.of(1L, 15L, last / 2, last - 5)) {
            assertThat(readAll(Query.Slice.ALL, from, last, 70, 1 << 20))
                    .allMatch(entry -> stored.get(entry.event().id()) == entry.offset())
                    .hasSize((int) stored.values().stream()
                            .filter(offset -> offset >= from)
                            .count());
        }
    }
}
