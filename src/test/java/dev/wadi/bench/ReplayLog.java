package dev.wadi.bench;

import dev.wadi.bench.BareWriter.Series;
import io.nats.client.Connection;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;

/** Wadi's stream with a million events, in runs of 100 from each tenant, and a quiet tenant's after every thousand. */
final class ReplayLog {
    static final String QUIET = "quiet";

    private static final int RUN = 100;
    private static final int QUIET_EVERY = 1000;

    private final Map<String, Tally> stored = new HashMap<>();
    private final BenchStream stream;
    private final Setup setup;
    private final int events;
    private final long last;

    ReplayLog(Rig rig, Setup setup) throws Exception {
        Server wadi = rig.wadi();
        this.stream = wadi.stream();
        this.setup = setup;
        events = setup.atMost(1_000_000, Setup.ROUND_BYTES);
        Bench.say("  storing %,d events", events);
        wadi.rest();
        try (Connection connection = rig.connect()) {
            BareWriter writer = new BareWriter(connection, stream, setup);
            Series quiet = writer.series(QUIET, 0);
            List<Series> groups = IntStream.range(0, setup.resources())
                    .mapToObj(group -> writer.series(setup.tenant(group), group))
                    .toList();
            for (int first = 0; first < events; first += RUN) {
                Series series = groups.get(first / RUN % groups.size());
                Tally tally = of(setup.tenant(series.group()));
                for (int i = first; i < Math.min(events, first + RUN); i++) {
                    tally.add(writer.store(series));
                }
                if (first % QUIET_EVERY == 0) {
                    of(QUIET).add(writer.store(quiet));
                }
            }
            writer.awaitAll();
        }
        stream.forgetIds();
        wadi.meter().awaitIdle();
        last = stream.last();
    }

    /** Apart from the quiet tenant's. */
    int events() {
        return events;
    }

    Tally of(String tenant) {
        return stored.computeIfAbsent(tenant, name -> new Tally());
    }

    boolean isIntact(Setup wanted) {
        return setup.equals(wanted) && stream.last() == last;
    }
}
