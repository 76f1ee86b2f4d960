package dev.wadi.log.jetstream;

import io.nats.client.Connection;
import io.nats.client.Nats;
import io.nats.client.Options;
import java.io.IOException;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** Where the NATS servers are and how to sign in to them. */
public record NatsAddress(
        List<String> urls,
        @Nullable Path credentials,
        @Nullable String user,
        @Nullable String password,
        @Nullable String token,
        @Nullable SSLContext tls) {
    static final Duration REQUEST_TIMEOUT = Duration.ofSeconds(3);
    static final Duration RECONNECT_WAIT = Duration.ofMillis(250);

    public static NatsAddress of(String... urls) {
        return new NatsAddress(List.of(urls), null, null, null, null, null);
    }

    /** One attempt. The connection then reconnects for ever, and none of its methods blocks on a full queue. */
    public Connection connect(String name) throws IOException, InterruptedException {
        return connect(name, true);
    }

    /** @param reconnects false for a connection that closes when it is lost */
    Connection connect(String name, boolean reconnects) throws IOException, InterruptedException {
        ConnectionReports reports = new ConnectionReports();
        Options.Builder options = new Options.Builder()
                .servers(urls.toArray(String[]::new))
                .connectionName(name)
                .maxReconnects(reconnects ? -1 : 0)
                .ignoreAuthErrorAbort()
                .serverPool(new EndlessPool())
                .reconnectWait(RECONNECT_WAIT)
                .pingInterval(Duration.ofSeconds(1))
                .maxPingsOut(3)
                // A message that waited out an outage would be stored after its publisher was told that it failed.
                .reconnectBufferSize(0)
                .maxMessagesInOutgoingQueue(Integer.MAX_VALUE)
                .requestCleanupInterval(Duration.ofMillis(500))
                .dontForceFlushOnRequest()
                .reportNoResponders()
                .connectionListener(reports::changed)
                .errorListener(reports);
        if (credentials != null) {
            options.authHandler(Nats.credentials(credentials.toString()));
        }
        if (user != null) {
            options.userInfo(user, password == null ? "" : password);
        }
        if (token != null) {
            options.token(token.toCharArray());
        }
        if (tls != null) {
            options.sslContext(tls);
        }
        try {
            return Nats.connect(options.build());
        } catch (IOException e) {
            throw ConnectionReports.explain(e);
        }
    }

    /** The text without the credentials of any URL in it. */
    public static String redact(@Nullable String text) {
        return String.valueOf(text).replaceAll("(://|^|, )[^\\s/]*@", "$1");
    }

    @Override
    public String toString() {
        return redact(String.join(", ", urls));
    }
}
