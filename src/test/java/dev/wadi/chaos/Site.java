package dev.wadi.chaos;

import static dev.wadi.testing.Programs.eventually;
import static dev.wadi.testing.Programs.unchecked;

import dev.wadi.chaos.History.Seen;
import dev.wadi.client.ClientConfig;
import dev.wadi.log.jetstream.JetStreamLog;
import dev.wadi.testing.GatewayProcess;
import dev.wadi.testing.LinkedCluster;
import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Programs;
import dev.wadi.testing.RedisServer;
import io.nats.client.Message;
import io.nats.client.api.OrderedConsumerConfiguration;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.awaitility.core.ConditionTimeoutException;

/** All that a run breaks: a NATS cluster, Redis and two gateways. */
final class Site implements AutoCloseable {
    static final String STREAM = JetStreamLog.defaultStream("local");
    static final String ROUTE = "chaos";
    static final String ROUTE_TENANT = Events.TENANTS.get(0);
    private static final Duration CATCH_UP = Duration.ofSeconds(40);

    final LinkedCluster nats = new LinkedCluster();
    final RedisServer redis = new RedisServer();
    final List<GatewayProcess> gateways = new ArrayList<>();
    private final Path routes = Programs.scratch("routes");

    Site() {
        unchecked(() -> {
            for (String shipped : List.of("publish.yaml", "deliver.yaml", "transient.yaml")) {
                Files.copy(Path.of("routes", shipped), routes.resolve(shipped));
            }
            try (var route = Site.class.getResourceAsStream("route.yaml")) {
                return Files.copy(route, routes.resolve("chaos.yaml"));
            }
        });
        for (int i = 0; i < 2; i++) {
            gateways.add(new GatewayProcess(Map.of(
                    "WADI_NATS_URL", nats.urls(),
                    "WADI_REDIS_URL", redis.url(),
                    "WADI_ROUTES_DIR", routes.toString(),
                    "CHAOS_TENANT", ROUTE_TENANT,
                    // A gateway lives for a minute or two here, too short to repay the optimising compiler.
                    "JAVA_OPTS", "-Xmx256m -XX:TieredStopAtLevel=1")));
        }
    }

    ClientConfig client(String transport, String tenant) {
        return ClientConfig.of(Map.of(
                "eventing.transport", transport,
                "eventing.service-name", transport,
                "eventing.nats.url", nats.urls(),
                "eventing.gateway.url", gateways.get(0).withToken(null).url(),
                "eventing.token", Events.token(tenant)));
    }

    /**
     * Waits until there are leaders, and every replica has what the leader had. A replica of nats-server 2.10 may stand
     * still after a crash; it gets what an operator would give it, a restart.
     */
    void awaitWhole() {
        nats.metaLeader();
        long last = lastOffset(nats.leader(STREAM));
        for (NatsServer server : nats.servers()) {
            try {
                awaitOffset(server, last, CATCH_UP);
            } catch (ConditionTimeoutException stuck) {
                System.out.printf(
                        "The replica on %s is stuck at offset %d of %d, and its server is restarted.%n",
                        server.name(), lastOffset(server), last);
                server.stop();
                server.start();
                awaitOffset(server, last, Programs.PATIENCE);
            }
        }
    }

    private void awaitOffset(NatsServer server, long offset, Duration limit) {
        eventually()
                .atMost(limit)
                .alias(server.name() + " reaches offset " + offset)
                .pollInterval(Duration.ofMillis(200))
                .until(() -> lastOffset(server) >= offset);
    }

    long lastOffset(NatsServer server) {
        return nats.report(server, STREAM).at("/state/last_seq").asLong();
    }

    /** Read with the NATS client alone, so that no code of Wadi's vouches for itself. */
    List<Seen> readLog() {
        NatsServer leader = nats.leader(STREAM);
        long last = lastOffset(leader);
        List<Seen> log = new ArrayList<>();
        return unchecked(() -> {
            var messages = leader.client()
                    .getStreamContext(STREAM)
                    .createOrderedConsumer(new OrderedConsumerConfiguration())
                    .iterate();
            for (long offset = 0; offset < last; ) {
                Message message = messages.nextMessage(Programs.PATIENCE);
                if (message == null) {
                    throw new IllegalStateException("The log cannot be read past offset " + offset + " of " + last);
                }
                offset = message.metaData().streamSequence();
                var event = Events.parse(message.getData());
                log.add(Events.read(offset, event.path("customerid").asText(), event.path("data")));
            }
            messages.close();
            return log;
        });
    }

    void copyLogs(Path folder) {
        unchecked(() -> {
            Files.createDirectories(folder);
            for (NatsServer server : nats.servers()) {
                Files.copy(
                        server.logFile(), folder.resolve(server.name() + ".log"), StandardCopyOption.REPLACE_EXISTING);
            }
            for (GatewayProcess gateway : gateways) {
                Files.copy(
                        gateway.logFile(),
                        folder.resolve("gateway" + gateway.port() + ".log"),
                        StandardCopyOption.REPLACE_EXISTING);
            }
            return folder;
        });
    }

    @Override
    public void close() {
        gateways.forEach(GatewayProcess::close);
        nats.close();
        redis.close();
        Programs.delete(routes);
    }
}
