package dev.wadi.log.jetstream;

import dev.wadi.event.Json;
import dev.wadi.event.Rejection;
import dev.wadi.log.Consumers;
import dev.wadi.log.Daemons;
import dev.wadi.log.EventLog;
import dev.wadi.log.EventReader;
import dev.wadi.log.EventWriter;
import dev.wadi.log.FurtherStream;
import dev.wadi.log.Startup;
import dev.wadi.log.Subjects;
import io.nats.client.AuthenticationException;
import io.nats.client.Connection;
import io.nats.client.JetStreamApiException;
import io.nats.client.Message;
import java.io.IOException;
import java.security.cert.CertificateException;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** The log as one JetStream stream. */
public final class JetStreamLog implements EventLog {
    private static final String OLDEST_SERVER = "2.9.10";

    /**
     * @param replicas of a stream that has to be created; 0 for 3 on a cluster and 1 elsewhere
     * @param client how the connection is named on the server
     */
    public record Config(NatsAddress address, String environment, String stream, int replicas, String client) {}

    private final ScheduledExecutorService background =
            Executors.newSingleThreadScheduledExecutor(Daemons.named("wadi-jetstream"));
    private final EventStream stream;
    private final JetStreamWriter writer;
    private final JetStreamReader reader;
    private final Streams streams;
    private final Consumers consumers;

    @SuppressWarnings("FutureReturnValueIgnored") // Runs until the executor is shut down.
    private JetStreamLog(EventStream stream, String environment) {
        this.stream = stream;
        this.writer = new JetStreamWriter(stream, new EpochWatch(stream, background));
        MessageDecoder decoder = new MessageDecoder(stream.subjects());
        this.reader = new JetStreamReader(stream, decoder);
        this.streams = new Streams(stream, environment);
        this.consumers = new JetStreamConsumers(streams, decoder, new Ledger(stream, environment));
        background.scheduleWithFixedDelay(reader::closeIdle, 1, 1, TimeUnit.SECONDS);
    }

    /** Connects and provisions the stream, waiting out a server that is still starting. */
    public static JetStreamLog open(Config config) throws IOException, InterruptedException {
        return Startup.connect("Check wadi.nats.url, and that nats-server runs with -js.", () -> {
            try {
                return tryOpen(config);
            } catch (IOException | JetStreamApiException e) {
                String problem =
                        "Cannot use JetStream at " + config.address() + ": " + NatsAddress.redact(e.getMessage());
                if (e instanceof AuthenticationException) {
                    throw new IOException(problem + ". Check the wadi.nats credentials.");
                }
                if (e.getCause() instanceof CertificateException) {
                    throw new IOException(problem + ". The server's certificate must be signed by wadi.nats.tls.ca"
                            + " and name the host in wadi.nats.url.");
                }
                throw new Rejection(Rejection.Reason.UNAVAILABLE, problem);
            }
        });
    }

    private static JetStreamLog tryOpen(Config config) throws IOException, InterruptedException, JetStreamApiException {
        Connection connection = config.address().connect(config.client());
        PublishLine publishing = null;
        try {
            if (connection.getServerInfo().isOlderThanVersion(OLDEST_SERVER)) {
                throw new IllegalStateException(
                        "nats-server " + connection.getServerInfo().getVersion() + " is too old. Wadi needs "
                                + OLDEST_SERVER + " or later.");
            }
            publishing = new PublishLine(
                    config.address(), config.client() + "-publishing", EventStream.isClustered(connection));
            EventStream stream = new EventStream(
                    connection, publishing, config.stream(), new Subjects(config.environment()), config.replicas());
            stream.provision();
            return new JetStreamLog(stream, config.environment());
        } catch (IOException | JetStreamApiException | RuntimeException e) {
            connection.close();
            if (publishing != null) {
                publishing.close();
            }
            throw e;
        }
    }

    public static String defaultStream(String environment) {
        return "SITE_EVENTS_" + environment;
    }

    /** The URL of the server in use, or during an outage of the first one, without credentials. */
    public String server() {
        String url = connection().getConnectedUrl();
        return NatsAddress.redact(
                url != null
                        ? url
                        : connection().getOptions().getServers().get(0).toString());
    }

    /** For core NATS on the same connection. It is this log's to close. */
    public Connection connection() {
        return stream.connection();
    }

    @Override
    public EventWriter writer() {
        return writer;
    }

    @Override
    public EventReader reader() {
        return reader;
    }

    @Override
    public Consumers consumers() {
        return consumers;
    }

    /** For operators. */
    public StreamReport report() {
        return new StreamReport(stream);
    }

    /** Creates or updates streams beside the log, for consumers to read. */
    public void declare(List<FurtherStream> further) {
        streams.declare(further);
    }

    @Override
    public String name() {
        return "nats-jetstream";
    }

    @Override
    public Health health() {
        try {
            stream.publishing().connection().flush(Duration.ofSeconds(2));
            var account = connection().requestWithTimeout("$JS.API.INFO", null, Duration.ofSeconds(2));
            var info = connection()
                    .requestWithTimeout("$JS.API.STREAM.INFO." + stream.name(), null, Duration.ofSeconds(2));
            if (!succeeds(info)) {
                return new Health(false, "NATS answers, but the stream " + stream.name() + " does not");
            }
            return new Health(
                    true,
                    succeeds(account)
                            ? "NATS, JetStream and the stream answer"
                            : "The stream answers, but JetStream gives no account info: it may have no meta leader");
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            return new Health(false, "The check was interrupted");
        } catch (TimeoutException | IllegalStateException e) {
            return new Health(false, "NATS does not answer a ping");
        }
    }

    private static boolean succeeds(CompletableFuture<Message> request) throws InterruptedException {
        try {
            return !Json.MAPPER.readTree(request.get().getData()).has("error");
        } catch (ExecutionException | IOException | IllegalStateException e) {
            return false;
        }
    }

    @Override
    public void close() {
        background.shutdownNow();
        reader.closeAll();
        try {
            sendWhatIsQueued();
            stream.publishing().close();
            connection().close();
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void sendWhatIsQueued() throws InterruptedException {
        try {
            connection().flush(Duration.ofSeconds(1));
        } catch (TimeoutException | IllegalStateException disconnected) {
            // The scans' consumers are left to their inactivity threshold.
        }
    }
}
