package dev.wadi.bench;

import dev.wadi.bench.BareWriter.Series;
import io.nats.client.Connection;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.HdrHistogram.Histogram;

/** A jnats program that stores ready-made events on one connection and reads them on another. No HTTP, no JSON. */
final class BareRelay implements AutoCloseable {
    static final String NAME = "Bare jnats";

    private final Server server;
    private final Connection writing;
    private final Connection reading;
    private final BareWriter writer;
    private final List<Series> groups;
    private final Setup setup;
    private final int batch;

    BareRelay(Rig rig, Setup setup, int batch) throws Exception {
        this.setup = setup;
        this.batch = batch;
        server = new Server(0, Meter.inProcess(rig.natsPids()), rig.newStream("jnats"));
        writing = rig.connect();
        reading = rig.connect();
        writer = new BareWriter(writing, server.stream(), setup);
        groups = IntStream.range(0, setup.resources())
                .mapToObj(group -> writer.series(setup.tenant(group), group))
                .toList();
    }

    Server server() {
        return server;
    }

    /** Needs an empty stream. */
    Figures round(Pace pace, double seconds) throws Exception {
        Histogram latency = Figures.newHistogram();
        long[] began = {0};
        try (BareReader reader = new BareReader(reading, server.stream(), null, event -> {
            if (pace.isSteady()) {
                latency.recordValue(System.nanoTime() - pace.due(began[0], event - event % batch));
            }
        })) {
            Meter.Reading start = server.meter().read();
            began[0] = System.nanoTime();
            long stop = pace.isSteady() ? Long.MAX_VALUE : began[0] + (long) (seconds * 1e9);
            int sent = 0;
            for (; sent < pace.events(setup, seconds) && System.nanoTime() < stop; sent += batch) {
                while (pace.isSteady() && System.nanoTime() < pace.due(began[0], sent)) {
                    LockSupport.parkNanos(pace.due(began[0], sent) - System.nanoTime());
                }
                for (int i = 0; i < batch; i++) {
                    writer.store(groups.get(sent / batch % groups.size()));
                }
            }
            writer.awaitAll();
            reader.await(sent);
            return start.until(server.meter().read(), sent, latency);
        }
    }

    @Override
    public void close() throws Exception {
        writing.close();
        reading.close();
        server.stream().delete();
    }
}
