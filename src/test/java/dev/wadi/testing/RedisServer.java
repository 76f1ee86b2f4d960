package dev.wadi.testing;

import static dev.wadi.testing.Programs.eventually;
import static dev.wadi.testing.Programs.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wadi.redis.RedisAddress;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.Socket;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;

/** A real redis-server, on a port and a folder of its own. */
public final class RedisServer implements AutoCloseable {
    private static final String PROGRAM = Programs.find("redis-server");

    private final Path folder = Programs.scratch("redis");
    private final int port = Programs.freePort();
    private Process process;

    /** @param config more lines for the server's configuration file */
    public RedisServer(String config) {
        unchecked(() -> Files.writeString(
                folder.resolve("redis.conf"),
                "bind 127.0.0.1\nport %d\ndir \"%s\"\nsave \"\"\n%s\n".formatted(port, folder, config)));
        start();
    }

    public RedisServer() {
        this("");
    }

    public long pid() {
        return process.pid();
    }

    public String url() {
        return "redis://127.0.0.1:" + port;
    }

    public RedisAddress address() {
        return new RedisAddress(URI.create(url()), null, null, null, null);
    }

    /** Runs a command without signing in, for looking behind the gateway. Gives the first line of the answer. */
    public String command(String... words) {
        StringBuilder request = new StringBuilder("*" + words.length + "\r\n");
        for (String word : words) {
            request.append("$" + word.getBytes(UTF_8).length + "\r\n" + word + "\r\n");
        }
        return unchecked(() -> {
            try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
                socket.getOutputStream().write(request.toString().getBytes(UTF_8));
                return new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine();
            }
        });
    }

    /** Again after a stop, with the same port and folder. */
    public void start() {
        process = Programs.start(
                new ProcessBuilder(PROGRAM, folder.resolve("redis.conf").toString())
                        .redirectErrorStream(true)
                        .redirectOutput(ProcessBuilder.Redirect.appendTo(
                                folder.resolve("log").toFile())));
        eventually().until(() -> Programs.isListening(port));
    }

    public void freeze(boolean frozen) {
        Programs.freeze(process, frozen);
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
