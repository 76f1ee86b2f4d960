package dev.wadi.testing;

import static dev.wadi.testing.Programs.eventually;
import static dev.wadi.testing.Programs.unchecked;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Map;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** {@code bin/wadi serve} as a process of its own, on free loopback ports. It takes the tokens of {@link Node}. */
public final class GatewayProcess implements AutoCloseable {
    private final Path folder = Programs.scratch("gateway");
    private final int port = Programs.freePort();
    private final int internalPort = Programs.freePort();
    private final Map<String, String> environment = new HashMap<>();
    private Process process;

    /** @param overrides environment variables, such as WADI_NATS_URL and JAVA_OPTS */
    public GatewayProcess(Map<String, String> overrides) {
        environment.put("WADI_HTTP_HOST", "127.0.0.1");
        environment.put("WADI_HTTP_PORT", Integer.toString(port));
        environment.put("WADI_INTERNAL_PORT", Integer.toString(internalPort));
        environment.put("WADI_AUTH_SECRET", Node.SECRET);
        environment.putAll(overrides);
        start();
    }

    /** Again after a stop, with the same ports. Returns when the gateway is ready. */
    public void start() {
        ProcessBuilder builder = new ProcessBuilder("bin/wadi", "serve")
                .redirectErrorStream(true)
                .redirectOutput(
                        ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()));
        builder.environment().putAll(environment);
        process = Programs.start(builder);
        eventually().ignoreExceptions().until(() -> !process.isAlive() || isReady());
        if (!process.isAlive()) {
            throw new IllegalStateException("The gateway did not start:\n" + log());
        }
    }

    public boolean isReady() {
        return internal(null).get("/observe/health/ready").status() == 200;
    }

    public int port() {
        return port;
    }

    public long pid() {
        return process.pid();
    }

    /** After a full collection. */
    public long liveHeapBytes() {
        String jcmd = Path.of(System.getProperty("java.home"), "bin", "jcmd").toString();
        Matcher total = Pattern.compile("Total\\s+\\d+\\s+(\\d+)")
                .matcher(Programs.run(jcmd, Long.toString(pid()), "GC.class_histogram"));
        if (!total.find()) {
            throw new IllegalStateException("jcmd gave no total");
        }
        return Long.parseLong(total.group(1));
    }

    public Path logFile() {
        return folder.resolve("log");
    }

    public String log() {
        return unchecked(() -> Files.readString(logFile()));
    }

    public Api withToken(String token) {
        return new Api("http://127.0.0.1:" + port, token);
    }

    public Api internal(String token) {
        return new Api("http://127.0.0.1:" + internalPort, token);
    }

    /** With SIGTERM. */
    public void stop() {
        process.destroy();
        unchecked(process::waitFor);
    }

    /** As a crash does. */
    public void kill() {
        unchecked(() -> process.destroyForcibly().waitFor());
    }

    @Override
    public void close() {
        kill();
        Programs.delete(folder);
    }
}
