package dev.wadi.bench;

import dev.wadi.bench.Result.By;
import dev.wadi.bench.Result.Side;
import dev.wadi.event.Text;
import dev.wadi.testing.GatewayProcess;
import java.util.List;
import java.util.function.IntFunction;

/** What subscribers cost while nothing is for them, and what an event waits for when it is alone. */
final class ScaleRows {
    private static final int IDLE_SOCKETS = 15_000;
    private static final int LONE_RATE = 50;

    /** A quarter of the time for which a busy node lets events gather. */
    private static final double LONE_MILLIS = 2;

    /** The same work differs by about this much from round to round. */
    private static final Target NO_GROWTH = Target.atMost(1.2);

    private ScaleRows() {}

    static List<Row> targets() {
        return List.of(
                Row.of("idle", "scale", "Heap for each of 15,000 idle sockets", ScaleRows::idle)
                        .varying(Row.Varies.BY_TENANTS),
                Row.of(
                        "unmatched",
                        "scale",
                        "An event's cost beside 10,000 subscribers that it does not match",
                        (rig, setup) ->
                                unmatched(rig, setup, 10_000, "subscribers", i -> bystander(setup, i), NO_GROWTH)),
                Row.of("lone", "scale", "A lone event does not wait for a batch", ScaleRows::lone));
    }

    /** Only running an expression tells whether it matches, so this cost has no target. */
    static Row unmatchedExpressions() {
        return Row.of(
                "cesql-unmatched",
                "features",
                "An event's cost beside 1,000 CESQL filters that it fails",
                (rig, setup) -> unmatched(
                        rig,
                        setup,
                        1000,
                        "CESQL filters",
                        i -> Subscription.toWadi(
                                setup.tenant(i), "filter=" + Text.percentEncode("resourceid = 'x" + i + "'")),
                        Target.NONE));
    }

    /** Each has a filter of its own, of one of the kinds that there are, or another tenant. */
    private static Subscription bystander(Setup setup, int number) {
        List<String> filters = List.of("resource=x%d", "resource=x%d*", "type=x%d", "type=x%d*", "source=/x%d");
        int kind = number % (filters.size() + 1);
        return kind == filters.size()
                ? Subscription.toWadi("other" + number, "from=end")
                : Subscription.toWadi(setup.tenant(number), filters.get(kind).formatted(number));
    }

    /** On a gateway of its own: what earlier rows left in the shared one would expire between the two counts. */
    private static Result idle(Rig rig, Setup setup) throws Exception {
        try (GatewayProcess gateway = rig.newGateway("spare");
                Load load = new Load(rig.server(gateway, "spare"), Requests.toWadi(setup, setup.tenants()))) {
            long before = gateway.liveHeapBytes();
            load.addBystanders(IDLE_SOCKETS, i -> Subscription.toWadi(setup.tenant(i), "resource=x" + i));
            double each = (gateway.liveHeapBytes() - before) / 1000.0 / IDLE_SOCKETS;
            // A round fails if any socket has been closed.
            load.round(Pace.steady(100), 0.5);
            return Result.limited(
                    "15,000 idle WebSockets, each with its own filter",
                    "KB of heap each",
                    new Side("Wadi", each, Figures.NONE),
                    10);
        }
    }

    /** The cost without them is the lower of one before and one after, so that a gateway still warming cannot pass. */
    private static Result unmatched(
            Rig rig, Setup setup, int count, String kind, IntFunction<Subscription> bystander, Target target)
            throws Exception {
        Figures before = batches(rig, setup, 0, bystander);
        Figures with = batches(rig, setup, count, bystander);
        Figures after = batches(rig, setup, 0, bystander);
        return By.CPU.compare(
                "An event beside %,d %s that it does not match".formatted(count, kind),
                with,
                "Wadi without them",
                before.serverCpu() < after.serverCpu() ? before : after,
                target);
    }

    /** In batches, the cost of HTTP does not hide that of matching. */
    private static Figures batches(Rig rig, Setup setup, int bystanders, IntFunction<Subscription> bystander)
            throws Exception {
        try (Load load = new Load(rig.wadi(), Requests.batches(setup, 100))) {
            load.subscribeEachTenant();
            load.addBystanders(bystanders, bystander);
            return rig.rounds()
                    .measure(load.server(), load::round, Pace.flatOut(setup.atMost(2000, Pace.UNANSWERED_BYTES)));
        }
    }

    private static Result lone(Rig rig, Setup setup) throws Exception {
        try (Load load = new Load(rig.wadi(), Requests.toWadi(setup, setup.tenants()))) {
            load.subscribeEachTenant();
            rig.rounds().warm(load.server(), load::round, Pace.flatOut(200));
            Figures figures = rig.rounds().measure(load.server(), load::round, Pace.steady(LONE_RATE));
            return Result.limited(
                    "From publish to delivery, at " + LONE_RATE + " events/s",
                    By.P50.unit(),
                    By.P50.side("Wadi", figures),
                    LONE_MILLIS);
        }
    }
}
