package dev.wadi.subscribe;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.auth.Caller;
import dev.wadi.cesql.Cesql;
import dev.wadi.event.Event;
import dev.wadi.event.Filter;
import dev.wadi.event.Patterns;
import dev.wadi.event.Rejection;
import dev.wadi.log.Entry;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;

/**
 * Drives a hub step by step through seeded interleavings of publishes, joins, stalls, feed duplicates and holes, outages,
 * trimming and stream replacement. A {@link Witness} judges each subscriber against all that the log ever held.
 */
class HubModelTest {
    private static final int SEEDS = Integer.getInteger("seeds", 400);
    private static final int STEPS = 1500;
    private static final List<String> TENANTS = List.of("a", "b");
    private static final List<String> TYPES = List.of("x.1", "x.2", "y");
    private static final List<String> RESOURCES = List.of("", "r", "rr");
    private static final Predicate<Map<String, Object>> EVEN = Cesql.parse("n % 2 = 0");
    private static final List<Filter> FILTERS = List.of(
            Filter.ALL,
            Filter.ALL,
            filter(List.of("y"), List.of("*"), null),
            filter(List.of("x*", "x.*", "x.1"), List.of("*"), null),
            filter(List.of("*"), List.of("r*", "rr"), null),
            filter(List.of("x.1"), List.of("r"), null),
            filter(List.of("*"), List.of("*"), EVEN),
            filter(List.of("x.*"), List.of("*"), EVEN));

    private static Filter filter(
            List<String> types, List<String> resources, Predicate<Map<String, Object>> expression) {
        return new Filter(Patterns.of(types), Patterns.of(resources), Patterns.ANY, expression);
    }

    @Test
    void everySubscriberGetsEveryMatchingEventOnceInOrderOrIsToldWhyNot() {
        Map<Notice.Kind, Integer> notices = new EnumMap<>(Notice.Kind.class);
        long[] reached = new long[3];
        for (int seed = 0; seed < SEEDS; seed++) {
            World world = new World(seed);
            try {
                world.joinCrowd(seed % 7 == 0 ? 70 : 0);
                world.run();
            } catch (AssertionError | RuntimeException e) {
                throw new AssertionError("With seed " + seed + ": " + e.getMessage(), e);
            }
            world.witnesses.forEach(witness -> witness.notices.forEach(kind -> notices.merge(kind, 1, Integer::sum)));
            reached[0] += world.hub.stats().fellBehind.sum();
            reached[1] += world.hub.stats().filled.sum();
            reached[2] += world.hub.stats().pages.sum();
        }
        assertThat(notices).as("the runs reach every notice").containsOnlyKeys(Notice.Kind.values());
        assertThat(reached).as("and slow readers, filled holes and log reads").doesNotContain(0);
    }

    @Test
    void anExpressionIsEvaluatedOnceForAnEventHoweverManyShareIt() {
        World world = new World(0);
        int[] evaluations = {0};
        Predicate<Map<String, Object>> counted = attributes -> ++evaluations[0] > 0;
        for (int i = 0; i < 12; i++) {
            Filter filter = filter(List.of("*", "unused" + i % 3), List.of("*"), counted);
            world.join(i % 2, fromNow(filter), "a");
        }
        world.settle();
        for (int i = 0; i < 50; i++) {
            world.hub.offer(world.log.append("a", "y", "", 0));
        }
        world.settle();
        assertThat(world.hub.stats().delivered.sum()).isEqualTo(12 * 50);
        assertThat(evaluations[0]).isEqualTo(50);
    }

    @Test
    void aCrowdIsServedInPartsAndNewcomersFillTheSeatsThatOthersLeft() {
        World world = new World(0);
        world.joinCrowd(100);
        world.settle();
        world.tickNanos = Duration.ofMillis(1).toNanos();
        world.hub.offer(world.log.append("a", "y", "", 0));
        world.loops.get(0).remove().run();
        assertThat(world.hub.stats().delivered.sum()).as("in one turn").isEqualTo(32);
        world.settle();
        assertThat(world.hub.stats().delivered.sum()).isEqualTo(100);

        for (int i = 0; i < 100; i += 2) {
            world.witnesses.get(i).leave();
        }
        world.settle();
        world.joinCrowd(50);
        assertThat(world.shards.get(0).audiences.all()).hasSize(4);
    }

    @Test
    void aNewTokenThatAllowsMoreDoesNotBringATransientEventAgain() {
        World world = new World(0);
        Caller wide = Caller.trusted("a", null, null);
        Caller narrow = new Caller(
                "a", null, null, null, wide.expiry(), wide.scopes(), Patterns.of(List.of("y")), Patterns.ANY);
        Request request = fromNow(Filter.ALL);
        Subscription widened = world.shards.get(0).subscribe(narrow, request, new Discard());
        world.shards.get(0).subscribe(wide, request, new Discard());
        world.settle();
        world.tickNanos = Duration.ofMillis(1).toNanos();
        world.hub.offerTransient(world.log.append("a", "y", "", 0).event());
        widened.refresh(wide);
        world.settle();
        assertThat(world.hub.stats().delivered.sum()).isEqualTo(2);
    }

    @Test
    void aLeaderThatIsAMomentBehindResetsNobody() {
        World world = new World(0);
        for (int i = 0; i < 5; i++) {
            world.hub.offer(world.log.append("a", "y", "", 0));
        }
        world.log.behind = 2;
        Witness resumed =
                world.join(0, new Request(Filter.ALL, false, 5, world.log.epoch(), Request.FOREVER, "c", 10), "a");
        while (resumed.notices.isEmpty()) {
            Deque<Runnable> loop = world.loops.get(0);
            (loop.isEmpty() ? world.reads.remove(0) : loop.poll()).run();
        }
        world.log.behind = 0;
        world.hub.tick();
        world.settle();
        assertThat(resumed.notices).contains(Notice.Kind.CAUGHTUP).doesNotContain(Notice.Kind.RESET);
    }

    @Test
    void oneTenantsManyReplaysDoNotHoldUpAnothersOne() {
        World world = new World(0);
        for (int i = 0; i < 100; i++) {
            world.log.append(TENANTS.get(i % 2), "y", "", 0);
        }
        for (int after = 0; after < 60; after++) {
            world.join(0, new Request(Filter.ALL, false, after, null, Request.NOW, "c", 100), "a");
        }
        Witness other = world.join(0, new Request(Filter.ALL, false, 0, null, Request.NOW, "c", 100), "b");
        while (!other.notices.contains(Notice.Kind.END)) {
            Deque<Runnable> loop = world.loops.get(0);
            (loop.isEmpty() ? world.reads.remove(0) : loop.poll()).run();
        }
        assertThat(world.hub.stats().pages.sum()).isLessThanOrEqualTo(History.READERS);
    }

    @Test
    void oneTenantsSlowFiltersDoNotHoldUpAnothersAndLoseNothing() {
        World world = new World(0);
        int[] evaluations = {0};
        for (int i = 0; i < 200; i++) {
            int number = i;
            Predicate<Map<String, Object>> slow = attributes -> {
                world.nanos += Duration.ofMillis(3).toNanos();
                return ++evaluations[0] + number > 0;
            };
            Filter filter = filter(List.of("*"), List.of("*"), slow);
            world.join(0, fromNow(filter), "a");
        }
        world.join(0, fromNow(Filter.ALL), "b");
        world.settle();
        for (int i = 0; i < 20; i++) {
            world.hub.offer(world.log.append(i < 19 ? "a" : "b", "y", "", 0));
        }
        world.loops.get(0).remove().run();
        assertThat(evaluations[0]).isEqualTo(10);
        assertThat(world.hub.stats().delivered.sum())
                .as("those ten, and the other tenant's")
                .isEqualTo(11);
        world.settle();
        assertThat(world.hub.stats().delivered.sum()).isEqualTo(200 * 19 + 1);
        world.witnesses.forEach(Witness::requireComplete);
    }

    private static Request fromNow(Filter filter) {
        return new Request(filter, false, Request.END, null, Request.FOREVER, "c", 10);
    }

    private static final class Discard implements Sink {
        @Override
        public void events(Batch batch) {}

        @Override
        public void notice(Notice notice) {}

        @Override
        public long backlog() {
            return 0;
        }

        @Override
        public void stalled() {}
    }

    private static final class World {
        final Random random;
        final ModelLog log;
        final Hub hub;
        final List<Runnable> reads = new ArrayList<>();
        final List<Deque<Runnable>> loops = List.of(new ArrayDeque<>(), new ArrayDeque<>());
        final List<Shard> shards;
        final List<Entry> feed = new ArrayList<>();
        final List<Witness> witnesses = new ArrayList<>();

        /** Every third run leaves the log alone, so that there no gap or reset is excused. */
        final boolean destructive;

        long nanos;

        /** What each filter or write seems to take. A quarter of the runs use up tenants' turns, and half the slices for writes. */
        long tickNanos;

        World(int seed) {
            tickNanos = List.of(0, 5_000_000, 300_000, 0).get(seed % 4);
            random = new Random(seed * 7919L + 1);
            destructive = seed % 3 != 0;
            log = new ModelLog(random, this::disturbRead);
            hub = new Hub(
                    log, reads::add, seed % 2 == 0 ? 1 << 20 : 6000, Duration.ofDays(1), () -> nanos += tickNanos);
            shards = loops.stream()
                    .map(loop -> hub.addShard(loop::add, loop::add))
                    .toList();
        }

        void run() {
            log.disturbed = true;
            for (int step = 0; step < STEPS; step++) {
                try {
                    step();
                } catch (Rejection outage) {
                    // As in the gateway, the feed's event is then given up or comes again.
                }
            }
            log.disturbed = false;
            witnesses.forEach(witness -> witness.allow(Integer.MAX_VALUE));
            for (int round = 0; round < Feed.PATIENCE + 4; round++) {
                hub.check();
                hub.tick();
                settle();
            }
            witnesses.forEach(Witness::requireComplete);
            witnesses.forEach(Witness::leave);
            settle();
            assertThat(hub.stats().subscriptions.sum()).isZero();
        }

        private void step() {
            int dice = random.nextInt(1000);
            if (dice < 170) {
                publish();
            } else if (dice < 360) {
                deliver();
            } else if (dice < 760) {
                Runnable task = pick(loops).poll();
                if (task != null) {
                    task.run();
                }
            } else if (dice < 880) {
                if (!reads.isEmpty()) {
                    reads.remove(random.nextInt(reads.size())).run();
                }
            } else if (dice < 892) {
                join();
            } else if (dice < 960) {
                if (!witnesses.isEmpty()) {
                    pick(witnesses).allow(pick(List.of(0, 1, 3, 1000, 1000)));
                }
            } else if (dice < 975) {
                hub.tick();
            } else if (dice < 992) {
                hub.check();
            } else if (dice < 994) {
                if (!witnesses.isEmpty()) {
                    pick(witnesses).leave();
                }
            } else {
                damage();
            }
        }

        private void publish() {
            if (random.nextInt(30) == 0) {
                log.appendJunk();
            }
            feed.add(log.append(pick(TENANTS), pick(TYPES), pick(RESOURCES), random.nextInt(100) == 0 ? 70_000 : 0));
        }

        private void deliver() {
            if (!feed.isEmpty()) {
                int index = random.nextInt(10) == 0 ? random.nextInt(feed.size()) : 0;
                Entry entry = random.nextInt(10) == 0 ? feed.get(index) : feed.remove(index);
                if (random.nextInt(15) != 0) {
                    hub.offer(entry);
                }
            }
        }

        private void damage() {
            if (destructive && random.nextInt(4) == 0) {
                log.replace();
            } else if (destructive) {
                log.trim(random.nextInt(30));
            }
        }

        /** The log changes in the middle of a read, too. */
        private void disturbRead() {
            int dice = random.nextInt(60);
            if (dice == 0) {
                damage();
            } else if (dice < 4) {
                publish();
            } else if (dice < 7) {
                throw new Rejection(Rejection.Reason.UNAVAILABLE, "outage");
            }
        }

        private void join() {
            long last = log.last();
            long after = pick(List.of(
                    Request.BEGINNING, Request.END, random.nextLong(last + 1), random.nextLong(last + 1), last + 40));
            String epoch = after < 0 ? null : random.nextBoolean() ? log.anyEpoch() : null;
            long to = pick(
                    List.of(Request.FOREVER, Request.FOREVER, Request.FOREVER, Request.NOW, Math.max(after, 0) + 20));
            join(
                    random.nextInt(2),
                    new Request(pick(FILTERS), false, after, epoch, to, "c", 1 + random.nextInt(40)),
                    pick(TENANTS));
        }

        /** All with one selection, on one shard. */
        void joinCrowd(int size) {
            for (int i = 0; i < size; i++) {
                join(0, fromNow(Filter.ALL), "a");
            }
        }

        Witness join(int shard, Request request, String tenant) {
            Predicate<Event> wanted = event -> event.tenant().equals(tenant)
                    && request.filter().admits(event)
                    && (!EVEN.equals(request.filter().expression()) || EVEN.test(event.attributes()));
            Witness witness = new Witness(log, request, wanted);
            witness.subscription = shards.get(shard).subscribe(Caller.trusted(tenant, null, null), request, witness);
            witnesses.add(witness);
            return witness;
        }

        void settle() {
            for (int steps = 0; !reads.isEmpty() || loops.stream().anyMatch(loop -> !loop.isEmpty()); steps++) {
                assertThat(steps).as("steps until the hub is at rest").isLessThan(1_000_000);
                Deque<Runnable> loop = loops.get(loops.get(0).isEmpty() ? 1 : 0);
                (loop.isEmpty() ? reads.remove(0) : loop.poll()).run();
            }
        }

        private <T> T pick(List<T> choices) {
            return choices.get(random.nextInt(choices.size()));
        }
    }
}
