package dev.wadi.testing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;
import static org.junit.jupiter.api.Assumptions.assumeTrue;

import java.io.File;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;

/** What tests need to run real programs on loopback. */
public final class Programs {
    public static final Duration PATIENCE = Duration.ofSeconds(Long.getLong("patience", 40));

    /** The launcher of this JVM. */
    public static final String JAVA =
            Path.of(System.getProperty("java.home"), "bin", "java").toString();

    /** Below the ports that the kernel hands out, so that no client socket takes one between a stop and a start. */
    private static final AtomicInteger NEXT_PORT =
            new AtomicInteger((int) (ProcessHandle.current().pid() % 50) * 120);

    /** Test processes that run side by side each have a range of their own. */
    private static final int FIRST_PORT = 20_000 + Integer.getInteger("fork", 0) % 2 * 6000;

    private Programs() {}

    public static ConditionFactory eventually() {
        return await().atMost(PATIENCE).pollDelay(Duration.ZERO).pollInterval(Duration.ofMillis(20));
    }

    /** The path of nats-server or redis-server. */
    public static String find(String program) {
        return run("bin/find-server", program).strip();
    }

    /** Skips the test if a program is not on the PATH, except in CI, where that is a failure. */
    public static void require(String program) {
        require(
                program + " is on the PATH",
                Pattern.compile(File.pathSeparator)
                        .splitAsStream(System.getenv("PATH"))
                        .anyMatch(folder -> Files.isExecutable(Path.of(folder, program))));
    }

    public static void require(String need, boolean met) {
        assumeTrue(met || "true".equals(System.getenv("CI")), "Runs if " + need);
        assertThat(met).as(need).isTrue();
    }

    /** Runs a command to its successful end, and gives its output. */
    public static String run(String... command) {
        return unchecked(() -> {
            Process process = new ProcessBuilder(command)
                    .redirectError(ProcessBuilder.Redirect.DISCARD)
                    .start();
            String output = String.join("\n", process.inputReader().lines().toList());
            if (process.waitFor() != 0) {
                throw new IOException(List.of(command) + " failed: " + output);
            }
            return output;
        });
    }

    public static int freePort() {
        while (true) {
            int port = FIRST_PORT + NEXT_PORT.getAndIncrement() % 6000;
            try (ServerSocket probe = new ServerSocket(port, 1, InetAddress.getLoopbackAddress())) {
                return probe.getLocalPort();
            } catch (IOException taken) {
                // Try the next.
            }
        }
    }

    public static boolean isListening(int port) {
        try (Socket probe = new Socket(InetAddress.getLoopbackAddress(), port)) {
            return probe.isConnected();
        } catch (IOException e) {
            return false;
        }
    }

    /** A folder under target/, for what a test's servers write. */
    public static Path scratch(String prefix) {
        return unchecked(() -> Files.createTempDirectory(Files.createDirectories(Path.of("target/scratch")), prefix)
                .toAbsolutePath());
    }

    public static void delete(Path folder) {
        try (Stream<Path> files = Files.walk(folder)) {
            files.sorted(Comparator.reverseOrder())
                    .forEach(file -> file.toFile().delete());
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** Starts a program that does not outlive the tests. */
    public static Process start(ProcessBuilder builder) {
        Process process = unchecked(builder::start);
        Runtime.getRuntime().addShutdownHook(new Thread(process::destroyForcibly));
        return process;
    }

    /** While it is frozen, its sockets stay open and nothing answers, as behind a broken network. */
    public static void freeze(Process process, boolean frozen) {
        run("sh", "-c", "kill -" + (frozen ? "STOP " : "CONT ") + process.pid());
    }

    public static Thread background(String name, Runnable task) {
        Thread thread = new Thread(task, name);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    public interface Action<T> {
        T run() throws Exception;
    }

    public static <T> T unchecked(Action<T> action) {
        try {
            return action.run();
        } catch (RuntimeException e) {
            throw e;
        } catch (Exception e) {
            throw new IllegalStateException(e.getMessage(), e);
        }
    }
}
