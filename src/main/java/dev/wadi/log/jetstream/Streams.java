package dev.wadi.log.jetstream;

import dev.wadi.event.Rejection;
import dev.wadi.log.FurtherStream;
import io.nats.client.api.DiscardPolicy;
import io.nats.client.api.RetentionPolicy;
import io.nats.client.api.Source;
import io.nats.client.api.SourceInfo;
import io.nats.client.api.StreamConfiguration;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The streams that consumers can read: the log, the declared ones, and by its own name any other on the server. */
final class Streams {
    private static final String SOURCING_SERVER = "2.10.14";

    private static final Duration SOURCE_PAUSE = Duration.ofMillis(50);
    private static final int SOURCE_LOOKS = 600;

    private final Map<String, EventStream> declared = new ConcurrentHashMap<>();
    private final Map<String, EventStream> foreign = new ConcurrentHashMap<>();
    private final EventStream log;
    private final String environment;

    Streams(EventStream log, String environment) {
        this.log = log;
        this.environment = environment;
        declared.put(FurtherStream.LOG, log);
    }

    EventStream get(@Nullable String name) {
        if (name == null) {
            return log;
        }
        EventStream known = declared.get(name.toLowerCase(Locale.ROOT));
        return known != null ? known : foreign.computeIfAbsent(name, log::foreign);
    }

    /** Creates each stream after those that it copies from, or brings it in line with its declaration. */
    void declare(List<FurtherStream> streams) {
        streams.forEach(stream -> declare(stream, streams, 0));
    }

    private void declare(FurtherStream stream, List<FurtherStream> all, int depth) {
        if (declared.containsKey(stream.name())) {
            return;
        }
        if (depth > all.size()) {
            throw fault(stream, "its sources lead back to itself.");
        }
        all.stream()
                .filter(other -> stream.sources().stream()
                        .anyMatch(source -> source.stream().equalsIgnoreCase(other.name())))
                .forEach(source -> declare(source, all, depth + 1));
        try {
            String name = stream.name().toUpperCase(Locale.ROOT) + "_" + environment;
            if (name.equals(log.name())) {
                throw Rejection.invalid("name", name + " is the log itself. Use another name.");
            }
            List<Source> sources = stream.sources().stream().map(this::source).toList();
            EventStream made = log.sibling(shape(StreamConfiguration.builder().name(name), stream, sources));
            StreamConfiguration found = made.configuration();
            StreamConfiguration wanted = shape(StreamConfiguration.builder(found), stream, sources);
            if (found.getRetentionPolicy() != wanted.getRetentionPolicy()) {
                throw Rejection.invalid(
                        "retention",
                        name + " exists with the retention '" + found.getRetentionPolicy()
                                + "', which cannot change. Use another name, or delete that stream.");
            }
            if (!found.toJson().equals(wanted.toJson())) {
                made.call(api -> api.updateStream(wanted));
            }
            awaitSources(made, sources.size());
            declared.put(stream.name(), made);
        } catch (Rejection e) {
            IllegalStateException fault = fault(stream, e.getMessage());
            throw e.reason().retryable() ? new Rejection(e.reason(), String.valueOf(fault.getMessage())) : fault;
        }
    }

    /**
     * The server attaches sources one by one, and starts each at the present once the stream has lost its first message.
     * A consumer that settled one source's event before the next was attached would cost the queue that source's backlog.
     */
    private static void awaitSources(EventStream stream, int count) {
        for (int look = 0; look < SOURCE_LOOKS; look++) {
            List<SourceInfo> sources = count == 0
                    ? List.of()
                    : stream.call(api -> api.getStreamInfo(stream.name())).getSourceInfos();
            if (sources != null && sources.stream().filter(Streams::isAttached).count() >= count) {
                return;
            }
            LockSupport.parkNanos(SOURCE_PAUSE.toNanos());
        }
        throw Rejection.invalid(
                "sources", "The server has not attached all of them to " + stream.name() + ". See its log.");
    }

    private static boolean isAttached(SourceInfo source) {
        Duration silence = source.getActive();
        return silence != null && !silence.isNegative() && silence.toMinutes() == 0;
    }

    private Source source(FurtherStream.Source source) {
        EventStream origin = get(source.stream());
        if (origin.configuration().getRetentionPolicy() != RetentionPolicy.Limits) {
            throw Rejection.invalid(
                    "sources",
                    origin.name() + " cannot be a source, since it removes events. Its retention must be 'limits'.");
        }
        // Older servers check a copy against its original's Nats-Expected-Stream header, and drop it.
        if (origin == log && log.connection().getServerInfo().isOlderThanVersion(SOURCING_SERVER)) {
            throw Rejection.invalid(
                    "sources", "Copying from the log needs nats-server " + SOURCING_SERVER + " or later.");
        }
        return Source.builder()
                .name(origin.name())
                .filterSubject(source.subject())
                .build();
    }

    /** A full queue refuses new events, since its old ones are work that nobody has done. */
    private static StreamConfiguration shape(
            StreamConfiguration.Builder config, FurtherStream stream, List<Source> sources) {
        Duration maxAge = Objects.requireNonNullElse(stream.maxAge(), Duration.ZERO);
        Duration window = Duration.ofMinutes(2);
        return config.retentionPolicy(
                        switch (stream.retention()) {
                            case LIMITS -> RetentionPolicy.Limits;
                            case INTEREST -> RetentionPolicy.Interest;
                            case WORKQUEUE -> RetentionPolicy.WorkQueue;
                        })
                .discardPolicy(
                        stream.retention() == FurtherStream.Retention.LIMITS ? DiscardPolicy.Old : DiscardPolicy.New)
                .subjects(stream.subjects())
                .sources(sources)
                .maxAge(maxAge)
                .duplicateWindow(maxAge.isZero() || maxAge.compareTo(window) > 0 ? window : maxAge)
                .maxMessages(stream.maxEvents())
                .maxBytes(stream.maxBytes())
                .build();
    }

    private static IllegalStateException fault(FurtherStream stream, String why) {
        return new IllegalStateException("Cannot set up wadi.streams." + stream.name() + ": " + why);
    }
}
