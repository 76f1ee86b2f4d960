package dev.wadi.camel.files;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.Gateway;
import dev.wadi.settings.Settings;
import dev.wadi.testing.Programs;
import dev.wadi.testing.RouteFolder;
import java.io.IOException;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.assertj.core.api.SoftAssertions;
import org.junit.jupiter.api.Test;

/** A check names each mistake by file and line, and runs nothing. */
class RouteCheckTest {
    private static final String HEAD = "- route:\n    from:\n      uri: timer:t\n      steps:\n        - log: fine\n";

    private final RouteFolder folder = new RouteFolder();

    private List<FileState> check() throws IOException, InterruptedException {
        Map<String, String> settings = Map.of(
                "wadi.routes.dir",
                folder.path().toString(),
                "wadi.nats.url",
                "nats://127.0.0.1:" + Programs.freePort());
        return Gateway.checkRoutes(new Settings(Path.of("").toAbsolutePath(), settings), List.of());
    }

    private static String step(String yaml) {
        return HEAD + yaml.indent(8);
    }

    private static String from(String uri) {
        return HEAD.replace("timer:t", uri);
    }

    @Test
    void everyMistakeIsNamedWithItsLine() throws Exception {
        Map<String, String> expected = new LinkedHashMap<>();
        expected.put("", "1: The file is empty.*");
        expected.put("# only a comment\n", "1: The file is empty.*");
        expected.put("route:\n  id: a\n", "1: A route file is a list.*");
        expected.put("- routes: []\n", "1: Expected one of .*");
        expected.put("- route:\n  id: a\n", "2: An entry has one key.*");
        expected.put("- route:\n    id: a\n", "[12]: .*from.*");
        expected.put("- route:\n\tid: a\n", "2: .*TAB.*");
        expected.put("- route:\n    from:\n      uri: timer:t\n", "[23]: .*no output.*");
        expected.put(HEAD + "      steps: []\n", "6: 'steps' is given twice.*");
        expected.put(step("- log: \"unclosed"), "\\d: .*from line 6.*");
        expected.put(step("- log: {{name}}"), "6: .*needs quotes.*");
        expected.put(step("- log: a\n  to: log:b"), "[67]: .*");
        expected.put(step("- setBody:"), "6: This entry needs its options.*");
        expected.put(HEAD.replace("uri: ", "uri:\u00A0"), "3: The line has a no-break space.*");
        expected.put(step("- lgo: a"), "6: .*lgo.*");
        expected.put(step("- to: log:{{missing.key}}"), "6: .*missing.key.*");
        expected.put(step("- to: direct:nowhere"), "6: No route starts from direct:nowhere.");
        expected.put(step("- to: kafka:topic"), "6: .*kafka.*lib/.*");
        expected.put(step("- to: log:a?levle=INFO"), "6: .*levle.*");
        expected.put(
                step("- split:\n    simple: ${body}\n    steps:\n      - process: { ref: enrih }"), "9: .*enrih.*");
        expected.put(step("- setBody: { simple: '${bdy}' }"), "6: .*bdy.*");
        expected.put(
                from("eventlog:a?perNode=true&ackWiat=1s"),
                "3: 'from: eventlog:' has no option 'ackWiat'. It takes .*ackWait.*");
        expected.put(
                step("- to: eventlog:a?ordered=true"), "6: 'to: eventlog:' has no option 'ordered'. It takes tenant.");
        expected.put(step("- to: transient:a?tennant=t"), "6: .*no option 'tennant'.*");
        expected.put(step("- to: subscribers:a?tenant=t"), "6: .*no option 'tenant'. It takes none.");
        expected.put(from("nats:a?jetstreamEnabled=true"), "3: .*Use eventlog:.*");
        expected.put(step("- to: timer:t"), "6: .*");
        expected.put(from("subscribers:a"), "[23]: .*subscribers.*");
        expected.put(from("platform-http:/a?useStreaming=true"), "[23]: .*does not take the option 'useStreaming'.*");
        expected.put(from("platform-http:/a/{order-id}"), "[23]: .*path parameter.*");
        expected.put("- interceptSendToEndpoint: { uri: 'log:*' }\n", "1: interceptSendToEndpoint is not supported.*");
        expected.put("- beans:\n    - { name: a, type: no.Such }\n", "1: .*no.Such.*");
        List<String> texts = List.copyOf(expected.keySet());
        for (int i = 0; i < texts.size(); i++) {
            folder.write("case" + i + ".yaml", texts.get(i));
        }
        Files.writeString(folder.path().resolve("latin.yaml"), step("- log: größe"), StandardCharsets.ISO_8859_1);

        List<FileState> states = check();
        SoftAssertions.assertSoftly(softly -> states.forEach(state -> {
            if (state.file().startsWith("case")) {
                String text = texts.get(Integer.parseInt(state.file().replaceAll("\\D", "")));
                softly.assertThat(state.error()).as(text).matches(state.file() + ":" + expected.get(text));
            } else if (state.file().equals("latin.yaml")) {
                softly.assertThat(state.error()).contains("not UTF-8");
            } else {
                softly.assertThat(state.error()).isNull();
            }
        }));
        assertThat(states).hasSizeGreaterThan(texts.size());
    }

    @Test
    void noRouteStarts() throws Exception {
        Path inbox = folder.path().resolve("inbox");
        folder.write("a.yaml", from("file:" + inbox));
        assertThat(check())
                .allMatch(state -> state.error() == null)
                .anyMatch(state -> state.routes().contains("a.yaml-1"));
        assertThat(inbox).doesNotExist();
    }
}
