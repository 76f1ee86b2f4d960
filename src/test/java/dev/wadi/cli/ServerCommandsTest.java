package dev.wadi.cli;

import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.cli.Shell.Job;
import dev.wadi.event.Json;
import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.Subscriber;
import java.io.IOException;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** dev and serve, from the unpacked package. */
class ServerCommandsTest {
    private static final String READY = "console#token=";

    private final Shell shell = new Shell();

    @AfterEach
    void stop() {
        shell.close();
    }

    @Test
    void devsPrintedCommandsWorkThroughCrashesAndRestartsWithNothingMissing() throws IOException {
        ServerSocket taken = occupyUsualPort();
        try (taken) {
            Job dev = shell.wadi("dev").says(READY);
            String tail = printed(dev, " tail ");
            String publish = printed(dev, " publish ");
            Job subscriber = shell.start(tail).says("wadi.caughtup");
            shell.start(publish).exits(0);
            subscriber.says("\"data\":{\"hello\":\"world\"}").stop();

            ProcessHandle killed = nats(dev);
            assertThat(killed.info().arguments().orElseThrow()).contains("-p").doesNotContain("4222");
            killed.destroyForcibly();
            dev.says("Reconnected to NATS");
            shell.start(publish).exits(0);

            ProcessHandle orphan = nats(dev);
            dev.process().destroyForcibly().onExit().join();
            dev = shell.wadi("dev").says(READY);
            eventually().until(() -> orphan.info().arguments().isEmpty());
            shell.start(publish).exits(0);

            ProcessHandle last = nats(dev);
            dev.stop();
            assertThat(last.isAlive()).isFalse();
            shell.wadi("dev").says(READY);
            assertThat(shell.start(tail + " --after 1 --to now").exits(0).out().lines())
                    .map(line -> Json.MAPPER.readTree(line).get("offset").asText())
                    .isEqualTo(List.of("2", "3"));
        }
    }

    @Test
    void serveRefusesWithoutAKeyAndOnSigtermTellsSubscribersToReconnect() throws IOException {
        shell.environment.put("WADI_LOG", "memory");
        shell.environment.put("WADI_LOGGING_FORMAT", "json");
        Job refused = shell.wadi("serve").exits(2).says("wadi.auth.secret");

        shell.environment.put("WADI_AUTH_SECRET", Node.SECRET);
        Job serve = shell.wadi("serve").says("is ready");
        Job token = shell.wadi("token --tenant t").exits(0);
        assertThat(token.out()).matches("cid=t&\\S+\n");
        assertThat(token.err()).isEmpty();
        String url = "http://127.0.0.1:" + shell.environment.get("WADI_HTTP_PORT");
        try (Subscriber subscriber =
                new Api(url, token.out().strip()).webSocket("").live()) {
            assertThat(shell.wadi("status").exits(0).out()).contains("is ready").containsPattern("Connections +1");
            serve.stop();
            assertThat(subscriber.closeCode()).isEqualTo(1012);
        }
        shell.wadi("status").exits(3);
        for (String line : (refused.err() + serve.err()).lines().toList()) {
            assertThat(Json.MAPPER.readTree(line).path("formattedMessage").asText())
                    .isNotEmpty();
        }
    }

    /** Null if something else has it already. */
    private static ServerSocket occupyUsualPort() {
        try {
            return new ServerSocket(4222, 1, InetAddress.getLoopbackAddress());
        } catch (IOException taken) {
            return null;
        }
    }

    private static String printed(Job dev, String command) {
        return dev.out()
                .lines()
                .filter(line -> line.contains(command))
                .findFirst()
                .orElseThrow();
    }

    private static ProcessHandle nats(Job dev) {
        return dev.process().children().findFirst().orElseThrow();
    }
}
