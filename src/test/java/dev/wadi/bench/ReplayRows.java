package dev.wadi.bench;

import dev.wadi.bench.Result.By;
import dev.wadi.log.Query;
import io.nats.client.Connection;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.IntStream;

/** Reading history. Each round is timed from before its socket or consumer is made. */
final class ReplayRows {
    /** Each tenant's replay searches the whole log, so all of 500 would take minutes. */
    private static final int SAMPLED_TENANTS = 20;

    private static final int QUIET_WARM_UPS = 5;
    private static final int QUIET_ROUNDS = 15;

    private interface Way {
        void replay(Replays replays, String tenant, Tally stored) throws IOException;
    }

    private ReplayRows() {}

    static List<Row> targets() {
        return List.of(
                Row.of(
                        "replay-socket",
                        "replay",
                        "Replay of 1,000,000 events by WebSocket",
                        (rig, setup) -> whole(rig, setup, "WebSocket", Replays::bySocket)),
                Row.of(
                        "replay-pages",
                        "replay",
                        "Replay of 1,000,000 events by pages",
                        (rig, setup) -> whole(rig, setup, "pages of 1,000", Replays::byPages)),
                Row.of(
                        "replay-quiet",
                        "replay",
                        "Replay of one quiet tenant among 1,000,000 events",
                        ReplayRows::quiet));
    }

    private static Result whole(Rig rig, Setup setup, String how, Way way) throws Exception {
        ReplayLog log = rig.replayLog(setup);
        List<String> tenants = IntStream.range(0, Math.min(SAMPLED_TENANTS, setup.tenants()))
                .mapToObj(setup::tenant)
                .toList();
        return By.EVENTS.compare(
                setup.tenants() == 1
                        ? "Replay of %,d events by %s".formatted(log.events(), how)
                        : "Replay by %s of %d tenants in turn, %,d events among %,d"
                                .formatted(how, tenants.size(), count(log, tenants), log.events()),
                rig.rounds().measure(rig.wadi().meter(), wadi(rig, setup, tenants, way)),
                BareRelay.NAME,
                rig.once("replay", setup, () -> {
                    try (Connection connection = rig.connect()) {
                        return rig.rounds()
                                .measure(Meter.inProcess(rig.natsPids()), bare(rig, setup, tenants, connection));
                    }
                }),
                Target.atLeast(0.7));
    }

    /**
     * The sides take turns. A consumer lands on any replica, and one that has not read the log in the last seconds
     * takes several times as long, so a side that ran alone and first would warm the replicas for the other.
     */
    private static Result quiet(Rig rig, Setup setup) throws Exception {
        ReplayLog log = rig.replayLog(setup);
        List<String> tenant = List.of(ReplayLog.QUIET);
        try (Connection connection = rig.connect()) {
            Callable<Figures> wadi = wadi(rig, setup, tenant, Replays::bySocket);
            Callable<Figures> bare = bare(rig, setup, tenant, connection);
            rig.rounds().warm(rig.wadi().meter(), wadi);
            rig.rounds().warm(Meter.inProcess(rig.natsPids()), bare);
            List<Figures> sides = Rounds.inTurns(QUIET_WARM_UPS, QUIET_ROUNDS, List.of(wadi, bare));
            return By.TIME.compare(
                    "Replay of a quiet tenant's %,d events among %,d".formatted(count(log, tenant), log.events()),
                    sides.get(0),
                    BareRelay.NAME,
                    sides.get(1),
                    Target.atMost(1.5));
        }
    }

    private static Callable<Figures> wadi(Rig rig, Setup setup, List<String> tenants, Way way) throws Exception {
        ReplayLog log = rig.replayLog(setup);
        Meter meter = rig.wadi().meter();
        Replays replays = new Replays(rig.wadi().port(), setup);
        return () -> {
            Meter.Reading start = meter.read();
            for (String tenant : tenants) {
                way.replay(replays, tenant, log.of(tenant));
            }
            return start.until(meter.read(), count(log, tenants), null);
        };
    }

    /** Where one tenant has nearly the whole log, it is spared the filter and reads everything. */
    private static Callable<Figures> bare(Rig rig, Setup setup, List<String> tenants, Connection connection)
            throws Exception {
        ReplayLog log = rig.replayLog(setup);
        BenchStream stream = rig.wadi().stream();
        Meter meter = Meter.inProcess(rig.natsPids());
        boolean everything = count(log, tenants) == log.events();
        long extra = everything ? log.of(ReplayLog.QUIET).count() : 0;
        return () -> {
            List<BareReader> readers = new ArrayList<>();
            Meter.Reading start = meter.read();
            for (String tenant : tenants) {
                String filter = everything ? null : stream.subjects().of(new Query.Slice(tenant, null, null));
                BareReader reader = new BareReader(connection, stream, filter, event -> {});
                readers.add(reader);
                reader.await(log.of(tenant).count() + extra);
            }
            Figures figures = start.until(meter.read(), count(log, tenants) + extra, null);
            for (BareReader reader : readers) {
                reader.close();
            }
            return figures;
        };
    }

    private static long count(ReplayLog log, List<String> tenants) {
        return tenants.stream().mapToLong(tenant -> log.of(tenant).count()).sum();
    }
}
