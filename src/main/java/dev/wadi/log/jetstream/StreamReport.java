package dev.wadi.log.jetstream;

import io.nats.client.api.ClusterInfo;
import io.nats.client.api.StreamConfiguration;
import io.nats.client.api.StreamInfo;
import java.util.List;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** What the server says of the log's stream. Methods block, and throw an {@code UNAVAILABLE} rejection without it. */
public final class StreamReport {
    /** @param maxAgeSeconds 0 for no limit */
    public record Shape(
            String name,
            List<String> subjects,
            long messages,
            long bytes,
            long maxAgeSeconds,
            String storage,
            int replicas,
            @Nullable String leader,
            String serverVersion) {}

    /** @param lag messages that are not delivered yet, or not acknowledged */
    public record Reader(String name, List<String> subjects, long lag, long unacknowledged, long redelivered) {}

    private final EventStream stream;

    StreamReport(EventStream stream) {
        this.stream = stream;
    }

    public Shape shape() {
        StreamInfo info = stream.call(api -> api.getStreamInfo(stream.name()));
        StreamConfiguration config = info.getConfiguration();
        ClusterInfo cluster = info.getClusterInfo();
        return new Shape(
                stream.name(),
                config.getSubjects(),
                info.getStreamState().getMsgCount(),
                info.getStreamState().getByteCount(),
                config.getMaxAge().toSeconds(),
                config.getStorageType().toString(),
                config.getReplicas(),
                cluster == null || config.getReplicas() == 1 ? null : cluster.getLeader(),
                stream.connection().getServerInfo().getVersion());
    }

    /** Every consumer of the stream, whoever made it. */
    public List<Reader> readers() {
        return stream.call(api -> api.getConsumers(stream.name())).stream()
                .map(info -> new Reader(
                        info.getName(),
                        Objects.requireNonNullElse(
                                info.getConsumerConfiguration().getFilterSubjects(), List.of()),
                        info.getNumPending() + info.getNumAckPending(),
                        info.getNumAckPending(),
                        info.getRedelivered()))
                .toList();
    }
}
