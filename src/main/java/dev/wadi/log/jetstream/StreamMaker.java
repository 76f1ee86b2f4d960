package dev.wadi.log.jetstream;

import dev.wadi.event.Rejection;
import dev.wadi.log.Subjects;
import io.nats.client.JetStreamApiException;
import io.nats.client.JetStreamManagement;
import io.nats.client.api.StorageType;
import io.nats.client.api.StreamConfiguration;
import io.nats.client.api.StreamInfo;
import java.io.IOException;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Finds a stream by its name, and creates it if it is missing. One that exists is never rewritten.
 *
 * @param shape null for a stream that is never created
 */
record StreamMaker(
        JetStreamManagement api,
        String name,
        Subjects subjects,
        @Nullable StreamConfiguration shape,
        int replicas) {
    private static final Logger LOG = LoggerFactory.getLogger(StreamMaker.class);
    private static final int STREAM_NOT_FOUND = 10059;
    private static final int SUBJECTS_OVERLAP = 10065;

    /** Throws {@link SubjectsClaimed} if another stream would get this environment's events. */
    void checkSubjects(StreamInfo info) throws IOException, JetStreamApiException {
        List<String> captured = info.getConfiguration().getSubjects();
        if (captured.stream().noneMatch(filter -> Subjects.covers(filter, subjects.all()))) {
            requireUnclaimed();
            LOG.warn(
                    "The stream {} captures {}, which does not cover {}. It is left as it is; events outside its"
                            + " subjects will be refused.",
                    name,
                    captured,
                    subjects.all());
        }
    }

    StreamInfo findOrCreate() throws IOException, JetStreamApiException {
        StreamInfo info = find();
        if (info != null) {
            return info;
        }
        if (shape == null) {
            throw new Rejection(
                    Rejection.Reason.NOT_FOUND,
                    "There is no stream " + Rejection.quote(name) + ". Declare it under wadi.streams.");
        }
        try {
            create(shape);
        } catch (JetStreamApiException e) {
            // Whatever the server tells the loser of a race, the winner's stream is there to use.
            if (find() == null) {
                if (e.getApiErrorCode() == SUBJECTS_OVERLAP
                        && shape.getSubjects().contains(subjects.all())) {
                    requireUnclaimed();
                }
                throw e;
            }
        }
        return api.getStreamInfo(name);
    }

    @Nullable
    StreamInfo find() throws IOException, JetStreamApiException {
        try {
            return api.getStreamInfo(name);
        } catch (JetStreamApiException e) {
            if (e.getApiErrorCode() == STREAM_NOT_FOUND) {
                return null;
            }
            throw e;
        }
    }

    private void create(StreamConfiguration wanted) throws IOException, JetStreamApiException {
        api.addStream(StreamConfiguration.builder(wanted)
                .storageType(StorageType.File)
                .replicas(replicas)
                .build());
        LOG.info("Created the stream {} for {}", name, wanted.getSubjects());
    }

    private void requireUnclaimed() throws IOException, JetStreamApiException {
        List<String> others = api.getStreamNames(subjects.all()).stream()
                .filter(other -> !other.equals(name))
                .toList();
        if (!others.isEmpty()) {
            throw new SubjectsClaimed("The stream " + String.join(", ", others) + " already captures " + subjects.all()
                    + ", so " + name + " cannot. Set wadi.nats.stream to it, or use another wadi.environment.");
        }
    }

    /** A fault that waiting will not mend. */
    static final class SubjectsClaimed extends IllegalStateException {
        SubjectsClaimed(String message) {
            super(message);
        }
    }
}
