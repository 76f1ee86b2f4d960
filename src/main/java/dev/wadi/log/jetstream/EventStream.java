package dev.wadi.log.jetstream;

import dev.wadi.event.Rejection;
import dev.wadi.log.Bounds;
import dev.wadi.log.Subjects;
import io.nats.client.Connection;
import io.nats.client.JetStreamApiException;
import io.nats.client.JetStreamManagement;
import io.nats.client.JetStreamOptions;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.api.DeliverPolicy;
import io.nats.client.api.MessageInfo;
import io.nats.client.api.RetentionPolicy;
import io.nats.client.api.StreamConfiguration;
import io.nats.client.api.StreamInfo;
import io.nats.client.api.StreamState;
import java.io.IOException;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A stream on the server: created if it is missing, and addressed by its name alone. */
final class EventStream {
    private static final Logger LOG = LoggerFactory.getLogger(EventStream.class);
    private static final int NO_MESSAGE_FOUND = 10037;
    private static final int LEADER_LOOKS = 10;
    private static final Duration LEADER_PAUSE = Duration.ofMillis(100);

    interface Call<T> {
        T on(JetStreamManagement api) throws IOException, JetStreamApiException;
    }

    private final Connection connection;
    private final PublishLine publishing;
    private final LeaderWatch leader;
    private final JetStreamManagement api;
    private final String name;
    private final Subjects subjects;
    private final int replicas;
    private final StreamMaker maker;
    private volatile String epoch = "";
    private volatile boolean keepsAcked = true;

    private volatile boolean replicated;

    /** With 0 replicas, a new stream gets 3 on a cluster and 1 elsewhere. */
    EventStream(Connection connection, PublishLine publishing, String name, Subjects subjects, int replicas)
            throws IOException {
        this.connection = connection;
        this.publishing = publishing;
        this.leader = new LeaderWatch(() -> connection, publishing::isClosed, name);
        this.api = connection.jetStreamManagement(JetStreamOptions.builder()
                .requestTimeout(NatsAddress.REQUEST_TIMEOUT)
                .build());
        this.name = name;
        this.subjects = subjects;
        int usual = isClustered(connection) ? 3 : 1;
        this.replicas = replicas > 0 ? replicas : usual;
        StreamConfiguration shape = StreamConfiguration.builder()
                .name(name)
                .subjects(subjects.all())
                .retentionPolicy(RetentionPolicy.Limits)
                .maxAge(Duration.ofDays(7))
                .duplicateWindow(Duration.ofMinutes(2))
                .build();
        this.maker = new StreamMaker(api, name, subjects, shape, this.replicas);
    }

    private EventStream(EventStream log, String name, @Nullable StreamConfiguration shape) {
        this.connection = log.connection;
        this.publishing = log.publishing;
        this.leader = log.leader;
        this.api = log.api;
        this.name = name;
        this.subjects = log.subjects;
        this.replicas = log.replicas;
        this.maker = new StreamMaker(api, name, subjects, shape, replicas);
    }

    /** Another of Wadi's streams, with as many replicas as this one. */
    EventStream sibling(StreamConfiguration other) {
        return new EventStream(this, other.getName(), other);
    }

    /** Somebody else's stream, which is never created. */
    EventStream foreign(String other) {
        return new EventStream(this, other, null);
    }

    PublishLine publishing() {
        return publishing;
    }

    Connection connection() {
        return connection;
    }

    String name() {
        return name;
    }

    Subjects subjects() {
        return subjects;
    }

    /** As last seen; asks nothing. */
    String epoch() {
        return epoch;
    }

    /** As last seen; asks nothing. */
    boolean isReplicated() {
        return replicated;
    }

    static boolean isClustered(Connection connection) {
        String cluster = connection.getServerInfo().getCluster();
        return cluster != null && !cluster.isEmpty();
    }

    /** Throws {@link StreamMaker.SubjectsClaimed} if another stream would get this environment's events. */
    void provision() throws IOException, JetStreamApiException {
        StreamInfo info = maker.findOrCreate();
        maker.checkSubjects(info);
        note(info);
    }

    /** As the leader has them: any other server's could lie behind what a reader has seen. */
    @SuppressWarnings("FutureReturnValueIgnored") // The caller tries again by itself.
    Bounds bounds() {
        try {
            return note(call(_ -> fromLeader()));
        } catch (Rejection e) {
            if (e.reason().retryable()) {
                leader.find();
            }
            throw e;
        }
    }

    private StreamInfo fromLeader() throws IOException, JetStreamApiException {
        StreamInfo info = maker.findOrCreate();
        // A leader that has just been elected has yet to hear from its followers.
        for (int look = 1; !LeaderWatch.isFromLeader(info); look++) {
            if (look == LEADER_LOOKS) {
                throw new IOException("the stream " + name + " has no leader");
            }
            LockSupport.parkNanos(LEADER_PAUSE.toNanos());
            info = maker.findOrCreate();
        }
        return info;
    }

    StreamConfiguration configuration() {
        return call(_ -> maker.findOrCreate()).getConfiguration();
    }

    boolean exists() {
        return call(_ -> maker.find() != null);
    }

    /** Whether only its limits remove events, as last seen. */
    boolean keepsAcked() {
        return keepsAcked;
    }

    /** The first message at or after an offset whose subject matches, as the leader has it. */
    @Nullable
    MessageInfo next(long from, String subject) {
        return find(NO_MESSAGE_FOUND, _ -> api.getNextMessage(name, from, subject));
    }

    <T> T call(Call<T> call) {
        try {
            return call.on(api);
        } catch (IOException | JetStreamApiException | RuntimeException e) {
            throw e instanceof Rejection rejection ? rejection : unavailable(e);
        }
    }

    /** Null if the server answers with the given code. */
    <T> @Nullable T find(int absent, Call<T> call) {
        try {
            return call.on(api);
        } catch (IOException | JetStreamApiException | RuntimeException e) {
            if (e instanceof JetStreamApiException answer && answer.getApiErrorCode() == absent) {
                return null;
            }
            throw unavailable(e);
        }
    }

    /** A consumer that is cheap to make and lose: one replica, in memory, gone after five idle minutes. */
    void addPassingConsumer(ConsumerConfiguration.Builder consumer, long from) {
        call(_ -> api.addOrUpdateConsumer(
                name,
                consumer.deliverPolicy(DeliverPolicy.ByStartSequence)
                        .startSequence(from)
                        .numReplicas(1)
                        .memStorage(true)
                        .inactiveThreshold(Duration.ofMinutes(5))
                        .build()));
    }

    /** A consumer that is missing or out of reach is left to its inactivity threshold. */
    void deleteConsumer(String consumer) {
        try {
            api.deleteConsumer(name, consumer);
        } catch (IOException | JetStreamApiException | RuntimeException e) {
            LOG.debug("Consumer {} was not deleted: {}", consumer, e.getMessage());
        }
    }

    /** As {@link #deleteConsumer}, without waiting. It may take effect after a later call. */
    void discardConsumer(String consumer) {
        try {
            connection.publish("$JS.API.CONSUMER.DELETE." + name + "." + consumer, connection.createInbox(), null);
        } catch (IllegalStateException e) {
            LOG.debug("Consumer {} was not deleted: {}", consumer, e.getMessage());
        }
    }

    static Rejection unavailable(Exception cause) {
        return new Rejection(
                Rejection.Reason.UNAVAILABLE, "JetStream is not available: " + NatsAddress.redact(cause.getMessage()));
    }

    private Bounds note(StreamInfo info) {
        Instant created = info.getCreateTime().toInstant();
        String current = Long.toString(ChronoUnit.MICROS.between(Instant.EPOCH, created), Character.MAX_RADIX);
        epoch = current;
        keepsAcked = info.getConfiguration().getRetentionPolicy() == RetentionPolicy.Limits;
        StreamState state = info.getStreamState();
        replicated = info.getConfiguration().getReplicas() > 1;
        long last = state.getLastSequence();
        return new Bounds(current, state.getMsgCount() == 0 ? last + 1 : state.getFirstSequence(), last);
    }
}
