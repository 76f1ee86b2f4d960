package dev.wadi.log.jetstream;

import io.nats.client.Connection;
import io.nats.client.ConnectionListener.Events;
import io.nats.client.ErrorListener;
import java.io.IOException;
import java.util.Objects;
import javax.net.ssl.SSLException;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Logs what befalls one connection. A refusal that each attempt to reconnect meets again is logged once. */
final class ConnectionReports implements ErrorListener {
    private static final Logger LOG = LoggerFactory.getLogger(ConnectionReports.class);

    // jnats calls back on one thread.
    private boolean established;
    private String lastWarning = "";

    /** jnats's own message says only that it could not connect. */
    static IOException explain(IOException failure) {
        return Objects.requireNonNullElse(findTlsFault(failure), failure);
    }

    void changed(Connection connection, Events event) {
        established |= event == Events.CONNECTED;
        if (event == Events.RECONNECTED) {
            lastWarning = "";
            LOG.info("Reconnected to NATS at {}", NatsAddress.redact(connection.getConnectedUrl()));
        }
    }

    @Override
    public void errorOccurred(Connection connection, String error) {
        warn("NATS reports: " + error);
    }

    @Override
    public void exceptionOccurred(Connection connection, Exception e) {
        IOException fault = findTlsFault(e);
        if (fault != null) {
            warn("TLS to NATS fails: " + NatsAddress.redact(fault.getMessage()));
        }
        LOG.debug("NATS connection: {}", NatsAddress.redact(e.toString()));
    }

    /** Until the first success, whoever connects gets the cause as an exception. */
    private void warn(String warning) {
        if (established && !warning.equals(lastWarning)) {
            lastWarning = warning;
            LOG.warn("{}", warning);
        }
    }

    private static @Nullable IOException findTlsFault(Throwable failure) {
        IOException deepest = null;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            if (cause instanceof IOException fault
                    && (fault instanceof SSLException
                            || String.valueOf(fault.getMessage()).startsWith("SSL "))) {
                deepest = fault;
            }
        }
        return deepest;
    }
}
