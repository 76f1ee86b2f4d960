package dev.wadi.log.jetstream;

import dev.wadi.log.Daemons;
import io.nats.client.Connection;
import io.nats.client.ConnectionListener;
import java.io.IOException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * The connection for publishes alone. A server works through each connection in order, so they would wait behind readers'
 * bursts.
 *
 * <p>When jnats reconnects, it sends what it had queued, though what it had written before may be lost: the end of a batch
 * would overtake its start. So a connection to a lone server, on which batches are pipelined, is replaced instead.
 */
final class PublishLine {
    private static final Logger LOG = LoggerFactory.getLogger(PublishLine.class);

    private final NatsAddress address;
    private final String name;
    private final boolean reconnects;
    private volatile Publishes current;
    private volatile Runnable changed = () -> {};
    private volatile boolean closed;

    PublishLine(NatsAddress address, String name, boolean clustered) throws IOException, InterruptedException {
        this.address = address;
        this.name = name;
        this.reconnects = clustered;
        this.current = new Publishes(address.connect(name, reconnects));
        watch(current.connection());
    }

    /** Whatever is sent through the result goes over one connection, or to a cluster. */
    Publishes publishes() {
        return current;
    }

    Connection connection() {
        return current.connection();
    }

    /** For one listener, which hears of each loss and each return of the connection. */
    void onChange(Runnable listener) {
        changed = listener;
    }

    private void watch(Connection connection) {
        connection.addConnectionListener((_, event) -> {
            changed.run();
            if (event == ConnectionListener.Events.CLOSED) {
                startReplacing(connection);
            }
        });
        if (connection.getStatus() == Connection.Status.CLOSED) {
            startReplacing(connection);
        }
    }

    private void startReplacing(Connection lost) {
        Daemons.start("wadi-publish-line", () -> replace(lost));
    }

    private synchronized void replace(Connection lost) {
        try {
            while (!closed && connection().equals(lost)) {
                try {
                    current = new Publishes(address.connect(name, reconnects));
                    watch(connection());
                    changed.run();
                } catch (IOException | IllegalStateException e) {
                    LOG.debug("No connection for publishes yet: {}", NatsAddress.redact(e.getMessage()));
                    Thread.sleep(NatsAddress.RECONNECT_WAIT.toMillis());
                }
            }
            if (closed) {
                connection().close();
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    boolean isClosed() {
        return closed;
    }

    void close() throws InterruptedException {
        closed = true;
        connection().close();
    }
}
