package dev.wadi.log.jetstream;

import dev.wadi.log.Daemons;
import io.nats.client.Connection;
import io.nats.client.ForceReconnectOptions;
import io.nats.client.Message;
import io.nats.client.api.ClusterInfo;
import io.nats.client.api.Replica;
import io.nats.client.api.StreamInfo;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.function.BooleanSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * After a failure, asks over one connection until the stream has a leader again. A server that is cut off from its
 * cluster still answers pings, so a connection that finds no leader for long is moved to another server.
 */
final class LeaderWatch {
    private static final Logger LOG = LoggerFactory.getLogger(LeaderWatch.class);

    /** Followers wait at least 4 s before they elect another leader, and answer a heartbeat each second. */
    private static final Duration LEASE = Duration.ofSeconds(3);

    private static final Duration PAUSE = Duration.ofMillis(200);
    private static final Duration ANSWER_WAIT = Duration.ofSeconds(1);
    private static final Duration MOVE_AFTER = Duration.ofSeconds(4);

    private final Supplier<Connection> connection;
    private final BooleanSupplier closed;
    private final String stream;
    private @Nullable CompletableFuture<Boolean> search;

    LeaderWatch(Supplier<Connection> connection, BooleanSupplier closed, String stream) {
        this.closed = closed;
        this.connection = connection;
        this.stream = stream;
    }

    /** Followers answer too while there is no leader, and so does a leader that was replaced and does not know it yet. */
    static boolean isFromLeader(StreamInfo info) {
        ClusterInfo cluster = info.getClusterInfo();
        int replicas = info.getConfiguration().getReplicas();
        if (cluster == null || replicas <= 1) {
            return true;
        }
        long heard = Objects.requireNonNullElse(cluster.getReplicas(), List.<Replica>of()).stream()
                .map(Replica::getActive)
                // Zero stands for never.
                .filter(silence -> silence != null && !silence.isZero() && silence.compareTo(LEASE) < 0)
                .count();
        String leader = cluster.getLeader();
        return leader != null && !leader.isEmpty() && heard >= replicas / 2;
    }

    /** Completes once a leader has answered after this call, or the log is closed. Never blocks. */
    synchronized CompletableFuture<Boolean> find() {
        if (search != null) {
            return search;
        }
        CompletableFuture<Boolean> result = new CompletableFuture<>();
        search = result;
        Daemons.start("wadi-leader-watch", () -> search(result));
        return result;
    }

    private void search(CompletableFuture<Boolean> result) {
        try {
            long arrived = System.nanoTime();
            String server = connection.get().getConnectedUrl();
            do {
                Thread.sleep(PAUSE.toMillis());
                String now = connection.get().getConnectedUrl();
                if (now == null || !now.equals(server)) {
                    server = now;
                    arrived = System.nanoTime();
                } else if (System.nanoTime() - arrived > MOVE_AFTER.toNanos()) {
                    move(connection.get());
                    arrived = System.nanoTime();
                }
            } while (!closed.getAsBoolean() && !answers());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } finally {
            synchronized (this) {
                search = null;
            }
            result.complete(true);
        }
    }

    private boolean answers() throws InterruptedException {
        try {
            Message reply = connection.get().request("$JS.API.STREAM.INFO." + stream, null, ANSWER_WAIT);
            if (reply == null) {
                return false;
            }
            StreamInfo info = new StreamInfo(reply);
            // That the stream is missing is an answer too.
            return info.hasError() ? info.getErrorCode() != 503 : isFromLeader(info);
        } catch (RuntimeException disconnected) {
            return false;
        }
    }

    private void move(Connection stranded) throws InterruptedException {
        if (stranded.getServers().size() > 1) {
            LOG.info("No leader of {} answers at {}", stream, NatsAddress.redact(stranded.getConnectedUrl()));
            try {
                stranded.forceReconnect(ForceReconnectOptions.FORCE_CLOSE_INSTANCE);
            } catch (IOException e) {
                LOG.debug("The connection stays: {}", NatsAddress.redact(e.getMessage()));
            }
        }
    }
}
