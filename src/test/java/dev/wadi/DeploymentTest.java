package dev.wadi;

import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.Assumptions.assumeFalse;

import dev.wadi.event.Text;
import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.Programs;
import dev.wadi.testing.Subscriber;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Runs what docker/ ships on real servers, with only addresses and folders changed. */
class DeploymentTest {
    private final Path folder = Programs.scratch("deployment");
    private final List<Process> started = new ArrayList<>();

    @AfterEach
    void stop() {
        started.forEach(Process::destroy);
    }

    @Test
    void theAlertsPassTheirTests() {
        Programs.require("promtool");
        Programs.run("promtool", "check", "config", "docker/prometheus/prometheus.yml");
        Programs.run("promtool", "test", "rules", "docker/prometheus/alerts.test.yaml");
    }

    @Test
    void twoGatewaysServeEveryProtocolThroughTheProxyWhichLogsNoToken() throws Exception {
        Programs.require("nginx");
        String nats = startCluster();
        String[] settings = {
            "wadi.nats.url", nats, "wadi.nats.user", "wadi", "wadi.nats.password", "1kb", "wadi.environment", "e"
        };
        Api api = new Api("http://127.0.0.1:" + Programs.freePort(), Node.token("t"));
        Api browser = new Api(api.url(), null);
        String events = Api.EVENTS + "?access_token=" + Text.percentEncode(api.token());
        try (Node one = new Node(settings);
                Node two = new Node(settings)) {
            Path config = adapt(
                    "nginx.conf",
                    "gateway-1:8080",
                    "127.0.0.1:" + one.gateway().port(),
                    "gateway-2:8080",
                    "127.0.0.1:" + two.gateway().port(),
                    "listen 8080",
                    "listen " + URI.create(api.url()).getAuthority(),
                    " /tmp/",
                    " " + folder + "/");
            start(Map.of(), "nginx", "-c", config.toString(), "-g", "daemon off; master_process off;");
            eventually().ignoreExceptions().until(() -> browser.get(events).status() == 200);

            HttpRequest sse = HttpRequest.newBuilder(URI.create(api.url() + events))
                    .header("Accept", "text/event-stream")
                    .build();
            try (Subscriber socket = api.webSocket("").live();
                    Stream<String> lines = Api.HTTP
                            .send(sse, HttpResponse.BodyHandlers.ofLines())
                            .body()) {
                var stream = lines.iterator();
                assertThat(stream.hasNext()).isTrue();
                long offset = api.store("proxied", "r");
                assertThat(socket.offsets(1)).containsExactly(offset);
                eventually().until(() -> stream.next().contains("proxied"));
            }
            for (int i = 0; i < 4; i++) {
                String id = api.post("/v1/subscribe/negotiate?negotiateVersion=1", "")
                        .text("connectionToken");
                api.get("/v1/subscribe?id=" + id).expect(200);
            }
        }
        browser.get(events).expect(502);
        eventually().until(() -> Files.readString(folder.resolve("nginx.log")).contains("\" 502 "));
        assertThat(Files.readString(folder.resolve("nginx.log"))).doesNotContain("access_token");
    }

    private String startCluster() throws IOException {
        String program = Programs.find("nats-server");
        assumeFalse(Programs.run(program, "--version").contains("v2.9."), "sync_interval needs 2.10");
        List<String> peers = Stream.generate(DeploymentTest::address).limit(3).toList();
        String routes = peers.stream()
                .map(peer -> "\"nats://route:r@" + peer + "\"")
                .collect(Collectors.joining(",", "[", "]"));
        List<String> urls = new ArrayList<>();
        for (String peer : peers) {
            String client = address();
            String name = "n" + urls.size();
            Path config = adapt(
                    "nats.conf",
                    "0.0.0.0:4222",
                    client,
                    "0.0.0.0:8222",
                    address(),
                    "0.0.0.0:6222",
                    peer,
                    "/data",
                    folder + "/" + name,
                    "10GB",
                    "100MB");
            Map<String, String> environment = Map.of(
                    "SERVER_NAME", name,
                    "ROUTES", routes,
                    "ROUTE_PASSWORD", "r",
                    "SYSTEM_PASSWORD", "s",
                    "WADI_PASSWORD", "\"1kb\"");
            start(environment, program, "-c", config.toString());
            urls.add("nats://" + client);
        }
        return String.join(",", urls);
    }

    private static String address() {
        return "127.0.0.1:" + Programs.freePort();
    }

    private Path adapt(String file, String... replacements) throws IOException {
        String text = Files.readString(Path.of("docker", file));
        for (int i = 0; i < replacements.length; i += 2) {
            assertThat(text).contains(replacements[i]);
            text = text.replace(replacements[i], replacements[i + 1]);
        }
        return Files.writeString(folder.resolve(started.size() + file), text);
    }

    private void start(Map<String, String> environment, String... command) {
        Path log = folder.resolve(Path.of(command[0]).getFileName() + ".log");
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(ProcessBuilder.Redirect.appendTo(log.toFile()));
        builder.environment().putAll(environment);
        started.add(Programs.start(builder));
    }
}
