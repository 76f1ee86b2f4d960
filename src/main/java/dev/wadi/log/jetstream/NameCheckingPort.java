package dev.wadi.log.jetstream;

import io.nats.client.Options;
import io.nats.client.impl.SocketDataPortWithWriteTimeout;
import java.io.IOException;
import java.util.Objects;
import javax.net.ssl.SSLParameters;
import javax.net.ssl.SSLSocket;
import org.jspecify.annotations.Nullable;

/**
 * A NATS socket whose TLS handshake checks the server's name. jnats checks only who signed the certificate, so any
 * holder of one from that authority could pose as the server and be sent the credentials. jnats builds this by name.
 */
public final class NameCheckingPort extends SocketDataPortWithWriteTimeout {
    private @Nullable Options settings;

    @Override
    public void afterConstruct(Options options) {
        super.afterConstruct(options);
        settings = options;
    }

    @Override
    public void upgradeToSecure() throws IOException {
        Options options = Objects.requireNonNull(settings);
        SSLSocket secure = (SSLSocket) Objects.requireNonNull(options.getSslContext())
                .getSocketFactory()
                .createSocket(socket, host, port, true);
        SSLParameters parameters = secure.getSSLParameters();
        parameters.setEndpointIdentificationAlgorithm("HTTPS");
        secure.setSSLParameters(parameters);
        int readTimeout = secure.getSoTimeout();
        secure.setSoTimeout((int) options.getConnectionTimeout().toMillis());
        secure.startHandshake();
        secure.setSoTimeout(readTimeout);
        socket = secure;
        in = secure.getInputStream();
        out = secure.getOutputStream();
        isSecure = true;
    }
}
