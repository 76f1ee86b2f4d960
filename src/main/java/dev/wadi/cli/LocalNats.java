package dev.wadi.cli;

import static java.nio.file.StandardOpenOption.CREATE;
import static java.nio.file.StandardOpenOption.WRITE;

import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.nio.channels.FileChannel;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A nats-server on loopback that is started again if it dies. No two ever share a store. */
final class LocalNats implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(LocalNats.class);
    private static final int USUAL_PORT = 4222;

    private final String program;
    private final Path store;
    private final Path pidFile;
    private final FileChannel lock;
    private final int port;
    private Process process;
    private boolean closed;

    LocalNats(String program, Path store) throws IOException {
        this.program = program;
        this.store = Files.createDirectories(store).toRealPath();
        this.pidFile = this.store.resolve("server.pid");
        this.lock = FileChannel.open(store.resolve("dev.lock"), CREATE, WRITE);
        if (lock.tryLock() == null) {
            throw new IOException("Another 'wadi dev' is using " + store + ". Stop it, or set another wadi.data.dir.");
        }
        stopOrphan();
        this.port = freePort();
        this.process = start();
    }

    String url() {
        return "nats://127.0.0.1:" + port;
    }

    /** A dev that was killed leaves its server running on this store. */
    private void stopOrphan() throws IOException {
        String pid = Files.exists(pidFile) ? Files.readString(pidFile).strip() : "";
        if (pid.matches("\\d{1,18}")) {
            ProcessHandle.of(Long.parseLong(pid))
                    .filter(orphan -> orphan.info()
                            .arguments()
                            .map(List::of)
                            .orElse(List.of())
                            .contains(pidFile.toString()))
                    .ifPresent(LocalNats::stop);
        }
    }

    private static int freePort() throws IOException {
        try {
            return bind(USUAL_PORT);
        } catch (IOException taken) {
            return bind(0);
        }
    }

    private static int bind(int port) throws IOException {
        try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
            return probe.getLocalPort();
        }
    }

    @SuppressWarnings("FutureReturnValueIgnored") // restart reports its own failure.
    private Process start() throws IOException {
        Process started = new ProcessBuilder(
                        program,
                        "-js",
                        "-a",
                        "127.0.0.1",
                        "-p",
                        "" + port,
                        "-sd",
                        store.toString(),
                        "-P",
                        pidFile.toString())
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(
                        store.resolve("server.log").toFile()))
                .start();
        started.onExit().thenRunAsync(this::restart, CompletableFuture.delayedExecutor(1, TimeUnit.SECONDS));
        return started;
    }

    private synchronized void restart() {
        if (!closed) {
            LOG.warn(
                    "nats-server ended with status {}; starting it again. See {}",
                    process.exitValue(),
                    store.resolve("server.log"));
            try {
                process = start();
            } catch (IOException e) {
                LOG.error("Cannot start nats-server: {}", e.getMessage());
            }
        }
    }

    private static void stop(ProcessHandle server) {
        server.destroy();
        try {
            server.onExit().get(10, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        } catch (ExecutionException | TimeoutException e) {
            server.destroyForcibly();
        }
    }

    @Override
    public synchronized void close() {
        closed = true;
        stop(process.toHandle());
    }
}
