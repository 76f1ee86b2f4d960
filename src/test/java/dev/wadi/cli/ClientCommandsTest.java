package dev.wadi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.testing.Certificates;
import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Node;
import dev.wadi.testing.Programs;
import io.nats.client.PurgeOptions;
import java.nio.file.Files;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** publish, replay and tail, from the unpacked package. */
class ClientCommandsTest {
    private static final String DATA = "\"data\":{\"n\":811223344556677889,\"p\":2.50,\"e\":1E400,\"s\":\"ö\\u00e9\"}";
    private static final String EVENT = "{\"type\":\"a\",\"source\":\"/s\"," + DATA + "}";

    private final Shell shell = new Shell();

    @AfterEach
    void stop() {
        shell.close();
    }

    private Node node(String... settings) {
        Node node = new Node(settings);
        shell.environment.put("WADI_HTTP_PORT", "" + node.gateway().port());
        shell.environment.put("WADI_AUTH_SECRET", Node.SECRET);
        return node;
    }

    @Test
    void aRoundTripKeepsTheDataAndAReplayTellsOfAGap() throws Exception {
        try (Node node = node("wadi.limits.batch-events", "300")) {
            Files.writeString(shell.folder.resolve("in"), "\uFEFF" + (EVENT + "\r\n\r\n").repeat(1200));
            assertThat(shell.wadi("publish in").exits(0).says("\"stored\":1200").err())
                    .isEmpty();
            shell.wadi("replay saved").exits(0);
            shell.wadi("replay saved").exits(2).says("--force");
            shell.wadi("publish --tenant other <saved").exits(0).says("\"stored\":1200");
            shell.wadi("publish --tenant other saved").exits(0).says("\"duplicate\":1200");
            assertThat(shell.wadi("replay --tenant other").exits(0).out().lines())
                    .hasSize(1200)
                    .allMatch(line -> line.endsWith(DATA + "}"));

            NatsServer.shared()
                    .api()
                    .purgeStream(
                            node.stream(), PurgeOptions.builder().sequence(1200).build());
            assertThat(shell.wadi("replay --from 5").exits(5).out().lines()).hasSize(1);
        }
    }

    @Test
    void aFailureNamesItsLineAndHasItsExitCode() throws Exception {
        try (Node node = node()) {
            Files.writeString(shell.folder.resolve("cut"), EVENT + "\n{\"type\":\n");
            shell.wadi("publish cut").exits(1).says("Line 2: ");
            assertThat(node.as("demo").history("")).isEmpty();

            Files.writeString(
                    shell.folder.resolve("mixed"), EVENT + "\n" + EVENT.replace("\"a\"", "\"b\"") + "\n" + EVENT);
            shell.wadi("publish mixed --token $(\"$wadi\" token --tenant demo --types a)")
                    .exits(4)
                    .says("Line 2: ");
            assertThat(node.as("demo").history("")).hasSize(1);
            shell.wadi("tail --token wrong").exits(4);
        }
        shell.wadi("publish mixed").exits(3);
        shell.wadi("replay --nonsense").exits(2);
        assertThat(shell.wadi("--version").exits(0).out()).matches("wadi \\d\\S+\n");
        shell.wadi("dead list --help").exits(0).says("Usage: wadi dead list");
    }

    @Test
    void thePublicPortSpeaksTlsAndATerminalShowsProgress() throws Exception {
        Programs.require("script");
        Certificates tls = Certificates.forLocalhost();
        try (Node node = node("wadi.http.tls.cert", tls.cert(), "wadi.http.tls.key", tls.key())) {
            shell.environment.put(
                    "WADI_URL", "https://localhost:" + node.gateway().port());
            Files.writeString(shell.folder.resolve("in"), EVENT);
            shell.wadi("publish in").exits(1).says("--ca");
            shell.environment.put("WADI_CA", tls.cert());
            shell.start("script -qec '\"$wadi\" publish in && \"$wadi\" replay out' /dev/null")
                    .exits(0)
                    .says("Published 1 of 1 (100%)")
                    .says("Replayed 1");
        }
    }
}
