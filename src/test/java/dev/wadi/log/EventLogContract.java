package dev.wadi.log;

import static dev.wadi.testing.Programs.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.wadi.auth.Caller;
import dev.wadi.event.EventParser;
import dev.wadi.event.Rejection;
import dev.wadi.log.Query.Slice;
import dev.wadi.testing.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

/** What every back end promises its writers and its readers of history. */
public abstract class EventLogContract {
    protected final String environment = Node.unique("e");
    protected EventLog log;

    /** A new, empty log. */
    protected abstract EventLog open(String environment) throws Exception;

    /** Makes all but the newest five events expire, as the log's limits would. */
    protected abstract void keepFive() throws Exception;

    @BeforeEach
    void openLog() throws Exception {
        log = open(environment);
    }

    @AfterEach
    void closeLog() {
        log.close();
    }

    protected Outgoing event(String tenant, String members) {
        var event = new EventParser(200, 1)
                .shortForm(("{\"source\":\"/s\"," + members + "}").getBytes(UTF_8))
                .list()
                .get(0);
        return new Outgoing(Caller.trusted(tenant, null, null).stamp(event), new Subjects(environment), null);
    }

    protected Receipt append(String tenant, String members) {
        return log.writer().append(List.of(event(tenant, members))).join().get(0);
    }

    protected List<Long> appendMany(int count, int dataChars) {
        String members = "\"type\":\"t\",\"data\":\"" + "x".repeat(dataChars) + "\"";
        return log
                .writer()
                .append(IntStream.range(0, count)
                        .mapToObj(i -> event("a", members))
                        .toList())
                .join()
                .stream()
                .map(Receipt::offset)
                .toList();
    }

    protected List<Entry> readAll(Slice slice, long from, long until, int maxEvents, int maxBytes) {
        String epoch = log.reader().bounds().epoch();
        List<Entry> all = new ArrayList<>();
        long through = from - 1;
        while (through < until) {
            Page page =
                    log.reader().read(new Query(slice, epoch, through + 1, until, maxEvents, maxBytes, "replay-test"));
            assertThat(page.entries().size()).isLessThanOrEqualTo(maxEvents);
            assertThat(page.through()).isLessThanOrEqualTo(until);
            if (page.entries().size() > 1) {
                assertThat(page.entries().stream()
                                .mapToInt(e -> e.event().toJson().length - 60)
                                .sum())
                        .isLessThanOrEqualTo(maxBytes);
            }
            all.addAll(page.entries());
            through = page.through();
        }
        return all;
    }

    protected List<Long> offsets(Slice slice) {
        return readAll(slice, 1, log.reader().bounds().last(), 1000, 1 << 20).stream()
                .map(Entry::offset)
                .toList();
    }

    @Test
    void aNewLogIsEmptyAndHealthy() {
        Bounds bounds = log.reader().bounds();
        assertThat(List.of(bounds.first(), bounds.last())).containsExactly(1L, 0L);
        assertThat(bounds.epoch()).matches("[A-Za-z0-9_-]+");
        assertThat(log.health().ready()).isTrue();
    }

    @Test
    void anEventComesBackAsItWasStoredWithItsPlace() {
        Outgoing event = event("a", "\"type\":\"t\",\"n\":3,\"data\":{\"p\":2.50,\"s\":\"größe\"}");
        Receipt receipt = log.writer().append(List.of(event)).join().get(0);
        assertThat(receipt).isEqualTo(new Receipt(log.reader().bounds().epoch(), 1, false));

        String stamps = "{\"offset\":\"1\",\"epoch\":\"" + receipt.epoch() + "\",";
        assertThat(readAll(Slice.ALL, 1, 1, 10, 1000))
                .extracting(entry -> entry.event().toString())
                .containsExactly(stamps + new String(event.json(), UTF_8).substring(1));
    }

    @Test
    void aBatchIsStoredInOrder() {
        assertThat(appendMany(1000, 1))
                .isEqualTo(LongStream.rangeClosed(1, 1000).boxed().toList());
        assertThat(log.writer().append(List.of()).join()).isEmpty();
    }

    @Test
    void aBatchMayRepeatItsOwnEventsAndEarlierOnes() {
        append("a", "\"type\":\"t\",\"id\":\"old\"");
        List<Outgoing> batch = Stream.of("x", "x", "old", "y", "old", "x", "z")
                .map(id -> event("a", "\"type\":\"t\",\"id\":\"" + id + "\""))
                .toList();
        assertThat(log.writer().append(batch).join())
                .extracting(receipt -> receipt.duplicate() ? -receipt.offset() : receipt.offset())
                .containsExactly(2L, -2L, -1L, 3L, -1L, -2L, 4L);
    }

    @Test
    void pagesOfAnySizeHoldEveryEventOfAnySize() {
        Random random = new Random(1);
        List<Long> stored = new ArrayList<>();
        for (int run = 0; run < 40; run++) {
            stored.addAll(appendMany(1 + random.nextInt(12), 1 << random.nextInt(14)));
        }
        for (int maxEvents : List.of(1, 7, 1000)) {
            for (int maxBytes : List.of(2000, 20_000)) {
                assertThat(readAll(Slice.ALL, 1, stored.size(), maxEvents, maxBytes))
                        .extracting(Entry::offset)
                        .isEqualTo(stored);
            }
        }
    }

    @Test
    void racingRetriesAreStoredOnce() {
        Outgoing event = event("a", "\"type\":\"t\",\"id\":\"größe-1\"");
        List<Receipt> receipts = IntStream.range(0, 20)
                .mapToObj(i -> CompletableFuture.supplyAsync(
                        () -> log.writer().append(List.of(event)).join().get(0), Thread::startVirtualThread))
                .toList()
                .stream()
                .map(CompletableFuture::join)
                .toList();
        assertThat(receipts).extracting(Receipt::offset).containsOnly(1L);
        assertThat(receipts).filteredOn(receipt -> !receipt.duplicate()).hasSize(1);
        assertThat(log.reader().bounds().last()).isEqualTo(1);
    }

    @Test
    void identityIsPerTenantAndAnOperationsIsPerTypeAndResource() {
        String started = "\"type\":\"job.started\",\"operationid\":\"op\"";
        assertThat(List.of(
                        append("a", started + ",\"id\":\"1\""),
                        append("b", started + ",\"id\":\"1\""),
                        append("a", started + ",\"id\":\"1\",\"resourceid\":\"r\""),
                        append("a", "\"type\":\"job.finished\",\"operationid\":\"op\",\"id\":\"1\""),
                        append("a", "\"type\":\"t\",\"id\":\"1\""),
                        append("b", "\"type\":\"t\",\"id\":\"1\"")))
                .noneMatch(Receipt::duplicate);
        assertThat(append("a", started + ",\"id\":\"another\""))
                .extracting(Receipt::duplicate, Receipt::offset)
                .containsExactly(true, 1L);
    }

    @Test
    void aBatchWithAnOversizedEventStoresNothing() {
        List<Outgoing> batch = List.of(
                event("a", "\"type\":\"t\""), event("a", "\"type\":\"t\",\"data\":\"" + "x".repeat(1 << 20) + "\""));
        Throwable failure = catchThrowable(() -> log.writer().append(batch).join());
        assertThat(Rejection.in(failure).reason()).isEqualTo(Rejection.Reason.TOO_LARGE);
        assertThat(append("a", "\"type\":\"t\"").offset()).isEqualTo(1);
    }

    @Test
    void aSliceHoldsItsOwnEventsOnly() {
        append("x.y", "\"type\":\"a.b\",\"resourceid\":\"a.* >\\r\\n\"");
        append("x_y", "\"type\":\"a.b\"");
        append("x.y", "\"type\":\"a_b\"");
        append("x_2Ey", "\"type\":\"a.b\"");
        append("x.y", "\"type\":\"a.b\",\"resourceid\":\"_\"");
        assertThat(offsets(new Slice("x.y", null, null))).containsExactly(1L, 3L, 5L);
        assertThat(offsets(new Slice("x.y", "a.b", null))).containsExactly(1L, 5L);
        assertThat(offsets(new Slice("x.y", null, "a.* >\r\n"))).containsExactly(1L);
        assertThat(offsets(new Slice("x.y", null, ""))).containsExactly(3L);
        assertThat(offsets(new Slice(null, "a.b", null))).containsExactly(1L, 2L, 4L, 5L);
        assertThat(offsets(new Slice("*", null, null))).isEmpty();
        assertThat(offsets(new Slice("x.y", "t".repeat(3000), null))).isEmpty();
    }

    @Test
    void pagesOfAnySizeJoinUpWithoutHoleOrOverlap() {
        List<Long> stored = new ArrayList<>(appendMany(40, 100));
        stored.addAll(appendMany(2, 900_000));
        stored.addAll(appendMany(40, 100));
        for (int[] limits : new int[][] {{1, 1 << 20}, {7, 1 << 20}, {1000, 2000}, {1000, 1}, {1000, 8 << 20}}) {
            assertThat(readAll(new Slice("a", null, null), 3, 80, limits[0], limits[1]))
                    .extracting(Entry::offset)
                    .isEqualTo(stored.subList(2, 80));
        }
    }

    @Test
    void whatExpiredLiesBelowThePagesFirstOffset() throws Exception {
        appendMany(12, 1);
        keepFive();
        String epoch = log.reader().bounds().epoch();
        eventually().until(() -> log.reader().bounds().first() > 1);

        Page page = log.reader().read(new Query(Slice.ALL, epoch, 2, 12, 100, 1 << 20, "replay-test"));
        assertThat(page.bounds()).isEqualTo(new Bounds(epoch, 8, 12));
        assertThat(page.entries()).extracting(Entry::offset).containsExactly(8L, 9L, 10L, 11L, 12L);
    }

    @Test
    void aPageOfManyEventsKeepsToItsBytes() {
        List<Long> stored = new ArrayList<>(appendMany(250, 1));
        stored.addAll(appendMany(1, 200_000));
        stored.addAll(appendMany(2500, 1));

        assertThat(readAll(Slice.ALL, 1, stored.size(), 1000, 100_000))
                .map(Entry::offset)
                .isEqualTo(stored);
    }
}
