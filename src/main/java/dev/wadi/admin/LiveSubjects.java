package dev.wadi.admin;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.wadi.event.Rejection;
import dev.wadi.log.jetstream.NatsAddress;
import io.nats.client.Connection;
import java.io.IOException;
import java.time.Duration;
import java.util.function.Supplier;

/**
 * Watches of NATS subjects that last while somebody looks at them. Each has its own connection, so that a flood which
 * makes it a slow consumer cannot cost the log its connection.
 */
public final class LiveSubjects implements AutoCloseable {
    private static final Duration LEASE = Duration.ofSeconds(10);
    private static final int MAX_WATCHES = 4;
    private static final int MAX_SUBJECTS = 250;

    private record Watch(Connection connection, SubjectWatch listener, SubjectTally tally) {
        void close() {
            listener.close();
            try {
                connection.close();
            } catch (InterruptedException e) {
                Thread.currentThread().interrupt();
            }
        }
    }

    private final Cache<String, Watch> watches = Caffeine.newBuilder()
            .expireAfterAccess(LEASE)
            .scheduler(Scheduler.systemScheduler())
            .<String, Watch>removalListener((filter, watch, cause) -> {
                if (watch != null) {
                    watch.close();
                }
            })
            .build();
    private final Supplier<NatsAddress> address;

    public LiveSubjects(Supplier<NatsAddress> address) {
        this.address = address;
    }

    /** Starts or prolongs the watch of a filter, and gives its counts so far. */
    synchronized SubjectTally.Listing look(String filter) {
        Watch watch = watches.getIfPresent(filter);
        if (watch == null && watches.asMap().keySet().stream().count() >= MAX_WATCHES) {
            throw new Rejection(
                    Rejection.Reason.OVERLOADED,
                    MAX_WATCHES + " filters are being watched. Each ends " + LEASE.toSeconds()
                            + " s after its last request.");
        }
        try {
            if (watch == null) {
                watch = start(filter);
                watches.put(filter, watch);
            } else {
                watch.listener().lookAtStreams();
            }
        } catch (IOException e) {
            throw new Rejection(
                    Rejection.Reason.UNAVAILABLE, "Subjects cannot be watched: " + NatsAddress.redact(e.getMessage()));
        }
        return watch.tally().listing();
    }

    private Watch start(String filter) throws IOException {
        Watch watch = null;
        try {
            Connection connection = address.get().connect("wadi-subjects");
            SubjectTally tally = new SubjectTally(MAX_SUBJECTS);
            watch = new Watch(connection, new SubjectWatch(connection, tally), tally);
            watch.listener().start(filter, subject -> {});
            return watch;
        } catch (Exception e) {
            if (watch != null) {
                watch.close();
            }
            if (e instanceof InterruptedException) {
                Thread.currentThread().interrupt();
            }
            throw new IOException(e.getMessage(), e);
        }
    }

    @Override
    public synchronized void close() {
        watches.invalidateAll();
    }
}
