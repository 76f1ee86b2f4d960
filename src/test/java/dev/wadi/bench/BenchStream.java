package dev.wadi.bench;

import static dev.wadi.testing.Programs.eventually;
import static dev.wadi.testing.Programs.unchecked;

import dev.wadi.log.Subjects;
import io.nats.client.JetStreamManagement;
import io.nats.client.api.StreamConfiguration;
import java.time.Duration;

/** The stream of one environment, as the benchmark prepares and checks it. */
record BenchStream(JetStreamManagement api, String environment) {
    /** With Wadi's defaults. */
    static BenchStream create(JetStreamManagement api, String environment, int replicas) {
        BenchStream stream = new BenchStream(api, environment);
        StreamConfiguration shape = StreamConfiguration.builder()
                .name(stream.name())
                .subjects(stream.subjects().all())
                .maxAge(Duration.ofDays(7))
                .duplicateWindow(Duration.ofMinutes(2))
                .replicas(replicas)
                .build();
        // A new cluster refuses until all its servers have reported.
        eventually().ignoreExceptions().until(() -> api.addStream(shape) != null);
        return stream;
    }

    String name() {
        return "SITE_EVENTS_" + environment;
    }

    Subjects subjects() {
        return new Subjects(environment);
    }

    long last() {
        return unchecked(() -> api.getStreamInfo(name())).getStreamState().getLastSequence();
    }

    void delete() {
        unchecked(() -> api.deleteStream(name()));
    }

    void purge() {
        unchecked(() -> api.purgeStream(name()));
    }

    /** Drops the ids kept for deduplication, so that no row pays for the millions that an earlier one left. */
    void forgetIds() throws Exception {
        StreamConfiguration shape = api.getStreamInfo(name()).getConfiguration();
        api.updateStream(StreamConfiguration.builder(shape)
                .duplicateWindow(Duration.ofMillis(100))
                .build());
        Thread.sleep(150);
        api.updateStream(shape);
    }
}
