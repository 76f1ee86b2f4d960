package dev.wadi;

import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Holds the tables of settings and metrics, the alerts and the dashboard to what a gateway has. */
class ReferenceTest {
    /** Of the NATS exporter and Surveyor, which no test runs. The names are from their source. */
    private static final Set<String> OF_NATS = Set.of(
            "nats_up",
            "nats_survey_surveyed_count",
            "nats_survey_expected_count",
            "nats_stream_total_bytes",
            "nats_server_total_message_bytes",
            "nats_server_max_storage");

    private static Node node;

    @BeforeAll
    static void start() throws IOException {
        Path routes = Node.copyOfRoutes();
        Files.writeString(routes.resolve("c.yaml"), "- from:\n    uri: eventlog:c\n    steps:\n      - stop: {}\n");
        node = new Node("wadi.routes.dir", routes.toString());
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    @Test
    void theSettingsTableSaysWhatTheShippedFileDoes() throws IOException {
        List<String> rows = new ArrayList<>();
        String meaning = "";
        boolean used = false;
        for (String line : Files.readAllLines(Path.of("application.properties"))) {
            if (line.matches("#?wadi\\.\\S+=.*")) {
                String[] parts = line.replaceFirst("^#", "").split("=", 2);
                String value = parts[1].isEmpty() ? "" : "`" + parts[1] + "`";
                rows.add("| `%s` | %s | %s |".formatted(parts[0], value, used ? "As above." : meaning.strip()));
                used = true;
            } else {
                meaning = line.isBlank()
                        ? ""
                        : (used ? "" : meaning) + line.substring(1).replace("*", "\\*");
                used = false;
            }
        }
        assertTable("docs/settings.md", "| Key | Default | Meaning |", rows);
    }

    @Test
    void theMetricsTableListsWhatIsExported() throws IOException {
        List<String> rows = scrape().filter(line -> line.matches("# HELP wadi_.*"))
                .map(line -> line.replaceFirst("# HELP (\\S+) (.*)", "| `$1` | $2 |"))
                .toList();
        assertTable("docs/operations.md", "| Metric | Meaning |", rows);
    }

    @Test
    void everyMetricOfTheAlertsAndTheDashboardIsExported() throws IOException {
        String queries = Files.readString(Path.of("docker/prometheus/alerts.yaml"))
                + Files.readString(Path.of("docker/grafana/wadi.json"));
        List<String> exported =
                series().stream().map(name -> name.replaceFirst("\\{.*", "")).toList();
        assertThat(Pattern.compile("\\b(wadi|jvm|process|nats)_\\w+")
                        .matcher(queries)
                        .results()
                        .map(name -> name.group()))
                .isNotEmpty()
                .allMatch(name -> exported.contains(name) || OF_NATS.contains(name));
    }

    @Test
    void camelsOwnMetersCountARoutesExchanges() {
        node.internal(null).get("/observe/health/live").expect(200);
        eventually()
                .until(() -> scrape().anyMatch(
                                line -> line.matches("camel_exchanges_succeeded_total.*\"health-live\".*} [1-9].*")));
    }

    @Test
    void theSocketsMemoryIsCounted() {
        use(node.newTenant());
        assertThat(node.metric("wadi_network_buffer_bytes")).isPositive();
    }

    @Test
    void noCallerAddsASeries() {
        use(node.newTenant());
        series();
        List<String> before = series();
        for (int i = 0; i < 30; i++) {
            use(node.newTenant());
        }
        assertThat(series()).containsExactlyInAnyOrderElementsOf(before);
    }

    private static void use(Api tenant) {
        tenant.store(Node.unique("type"), Node.unique("r"));
        tenant.history("client=" + Node.unique("c"));
        tenant.get("/" + Node.unique("path")).expect(404);
    }

    private static Stream<String> scrape() {
        return node.internal(null).get("/observe/metrics").body().lines();
    }

    private static List<String> series() {
        return scrape().filter(line -> !line.startsWith("#"))
                .map(line -> line.substring(0, line.lastIndexOf(' ')))
                .toList();
    }

    private static void assertTable(String page, String header, List<String> rows) throws IOException {
        String text = Files.readString(Path.of(page));
        int start = text.indexOf('\n', text.indexOf(header) + header.length() + 1) + 1;
        int blank = text.indexOf("\n\n", start - 1);
        String rest = blank < 0 ? "\n" : text.substring(blank);
        String current = text.substring(0, start) + String.join("\n", rows) + rest;
        if (Boolean.getBoolean("docs.update")) {
            Files.writeString(Path.of(page), current);
        }
        assertThat(Files.readAllLines(Path.of(page)))
                .as("%s is out of date. To rewrite its table: bin/test -Dtest=ReferenceTest -Ddocs.update", page)
                .containsExactlyElementsOf(current.lines().toList());
    }
}
