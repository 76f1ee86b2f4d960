package dev.wadi.testing;

import static dev.wadi.testing.Programs.eventually;
import static dev.wadi.testing.Programs.unchecked;

import io.nats.client.Connection;
import io.nats.client.JetStreamManagement;
import io.nats.client.Nats;
import io.nats.client.Options;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A real nats-server with JetStream, on a port and a store of its own. */
public final class NatsServer implements AutoCloseable {
    private static final String PROGRAM = Programs.find("nats-server");
    private static NatsServer shared;

    private final Path folder = Programs.scratch("nats");
    private final int port = Programs.freePort();
    private Process process;
    private Connection connection;

    /** @param config more lines for the server's configuration file */
    public NatsServer(String config) {
        configure(config);
        start();
    }

    public NatsServer() {
        this("");
    }

    /** For tests that leave the server running. They keep apart by environment. */
    public static synchronized NatsServer shared() {
        if (shared == null) {
            shared = new NatsServer();
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    /** Three servers that have elected a meta leader. */
    public static List<NatsServer> cluster() {
        List<Integer> ports =
                IntStream.range(0, 3).mapToObj(i -> Programs.freePort()).toList();
        String routes =
                ports.stream().map(p -> "\"nats://127.0.0.1:" + p + "\"").collect(Collectors.joining(","));
        List<NatsServer> servers = ports.stream()
                .map(p -> new NatsServer(
                        "cluster { name: test, listen: 127.0.0.1:%d, routes: [%s] }".formatted(p, routes)))
                .toList();
        eventually().ignoreExceptions().until(() -> servers.get(0).api().getStreamNames() != null);
        return servers;
    }

    public static String urls(List<NatsServer> servers) {
        return servers.stream().map(NatsServer::url).collect(Collectors.joining(","));
    }

    public String url() {
        return "nats://127.0.0.1:" + port;
    }

    public int port() {
        return port;
    }

    public long pid() {
        return process.pid();
    }

    public String name() {
        return "n" + port;
    }

    /** A native client, for looking behind the gateway. */
    public synchronized Connection client() {
        if (connection == null) {
            connection = unchecked(() -> Nats.connect(new Options.Builder()
                    .server(url())
                    .ignoreDiscoveredServers()
                    .connectionTimeout(Duration.ofSeconds(10))
                    .noReconnect()
                    .build()));
        }
        return connection;
    }

    public JetStreamManagement api() {
        return unchecked(() -> client().jetStreamManagement());
    }

    /** For the next start. */
    public void configure(String config) {
        unchecked(() -> Files.writeString(
                folder.resolve("nats.conf"),
                "listen: 127.0.0.1:%d\nserver_name: n%d\njetstream { store_dir: \"%s\" }\n%s"
                        .formatted(port, port, folder, config)));
    }

    /** Again after a stop, with the same port and store. */
    public void start() {
        process = Programs.start(
                new ProcessBuilder(PROGRAM, "-c", folder.resolve("nats.conf").toString())
                        .redirectErrorStream(true)
                        .redirectOutput(ProcessBuilder.Redirect.appendTo(
                                folder.resolve("log").toFile())));
        eventually().until(() -> Programs.isListening(port));
    }

    public Path logFile() {
        return folder.resolve("log");
    }

    public void freeze(boolean frozen) {
        Programs.freeze(process, frozen);
    }

    /** With SIGTERM, on which a server hands over what it leads. */
    public void stop() {
        process.destroy();
        eventually().until(() -> !process.isAlive());
        kill();
    }

    /** As a crash does. */
    public synchronized void kill() {
        unchecked(() -> {
            if (connection != null) {
                connection.close();
                connection = null;
            }
            return process.destroyForcibly().waitFor();
        });
    }

    @Override
    public void close() {
        kill();
        Programs.delete(folder);
    }
}
