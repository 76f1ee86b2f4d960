package dev.wadi.camel.files;

import static dev.wadi.testing.Programs.eventually;
import static dev.wadi.testing.RouteFolder.answering;
import static dev.wadi.testing.RouteFolder.error;
import static dev.wadi.testing.RouteFolder.state;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.Programs;
import dev.wadi.testing.RouteFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Changes to the folder take effect, and a bad one changes nothing. */
class ReloadTest {
    private static final String BROKEN = "wadi_route_file_broken{file=\"a.yaml\"}";

    private final RouteFolder folder = new RouteFolder();

    private static void answers(Node node, String path, String text) {
        eventually().until(() -> node.withToken(null).get(path).body(), text::equals);
    }

    private static void isGone(Node node, String path) {
        eventually().until(() -> node.withToken(null).get(path).status() == 404);
    }

    @Test
    void addingChangingAndDeletingTakeEffectAndEditorsFilesDoNot() throws IOException {
        try (Node node = folder.start()) {
            Object publish = node.gateway().camel().getRoute("publish");
            for (String name : List.of(".a.yml.swp", "a.yml~", "#a.yml#", ".#a.yml", "a.yml.tmp", "._a.yml")) {
                folder.write(name, "not: [yaml");
            }
            Files.createSymbolicLink(folder.path().resolve("dangling.yaml"), Path.of("nowhere"));
            String both = answering("one", "/one", "größe") + answering("two", "/two", "2");
            folder.write("a.yml", "\uFEFF" + both.replace("\n", "\r\n"));
            answers(node, "/one", "größe");

            folder.write("a.yml", answering("one", "/one", "changed"));
            answers(node, "/one", "changed");
            isGone(node, "/two");

            folder.delete("a.yml");
            isGone(node, "/one");
            eventually()
                    .untilAsserted(() -> assertThat(node.gateway().routeFiles())
                            .allMatch(state ->
                                    state.error() == null && !state.file().equals("a.yml")));
            assertThat(node.gateway().camel().getRoute("publish")).isSameAs(publish);
        }
    }

    @Test
    void aBrokenEditIsReportedWhileTheLastGoodRoutesAndOtherFilesGoOn() {
        String good = answering("a", "/a", "good");
        try (Node node = folder.write("a.yaml", good).start()) {
            assertThat(node.metric(BROKEN)).isZero();
            folder.write("a.yaml", good.replace("setBody", "setBoddy")).write("b.yaml", answering("b", "/b", "b"));
            assertThat(error(node, "a.yaml")).startsWith("a.yaml:6: ").contains("setBoddy");
            assertThat(state(node, "a.yaml").routes()).containsExactly("a");
            assertThat(node.withToken(null).get("/a").body()).isEqualTo("good");
            answers(node, "/b", "b");
            eventually().until(() -> node.metric(BROKEN) == 1);

            folder.write("a.yaml", answering("a", "/a", "mended"));
            answers(node, "/a", "mended");
            eventually().until(() -> node.metric(BROKEN) == 0);
        }
    }

    @Test
    void aRouteThatFailsToStartTakesItsWholeFileBackAndIsTriedAgain() throws IOException {
        Path inbox = folder.path().resolve("inbox");
        String source = """
                - from:
                    uri: file:%s?autoCreate=false&startingDirectoryMustExist=true
                    steps:
                      - log: a file
                """.formatted(inbox);
        try (Node node = folder.write("a.yaml", answering("a", "/a", "good")).start()) {
            folder.write("a.yaml", answering("a", "/a", "new") + source);
            assertThat(error(node, "a.yaml")).matches("a.yaml:[89]: .*does not exist.*");
            assertThat(node.withToken(null).get("/a").body()).isEqualTo("good");

            Files.createDirectory(inbox);
            answers(node, "/a", "new");
            eventually().until(() -> state(node, "a.yaml").error() == null);
        }
    }

    @Test
    void anIdBelongsToOneFileAndCanMoveToAnother() {
        try (Node node = folder.write("b.yaml", answering("x", "/x", "from b")).start()) {
            folder.write("a.yaml", answering("x", "/x", "from a")).write("c.yaml", answering("metrics", "/c", "c"));
            assertThat(error(node, "a.yaml")).matches("a.yaml:\\d: .*'x' is already used by b.yaml.*");
            assertThat(error(node, "c.yaml")).contains("'metrics' is already used by Wadi itself");
            assertThat(node.withToken(null).get("/x").body()).isEqualTo("from b");

            folder.write("b.yaml", "[]");
            answers(node, "/x", "from a");
        }
    }

    @Test
    void aRouteThatMovesToABrokenFileGoesOnFromItsOldOne() {
        try (Node node = folder.write("a.yaml", answering("x", "/x", "old")).start()) {
            folder.write("b.yaml", answering("x", "/x", "new") + "- [").delete("a.yaml");
            assertThat(error(node, "a.yaml")).contains("moves from here to b.yaml:");
            assertThat(node.withToken(null).get("/x").body()).isEqualTo("old");

            folder.write("b.yaml", answering("x", "/x", "new"));
            answers(node, "/x", "new");
        }
    }

    @Test
    void aFileThatAnotherCallsCannotBeDeleted() {
        folder.write("a.yaml", "- from: { uri: 'platform-http:/a', steps: [ to: 'direct:b' ] }")
                .write("b.yaml", "- from: { uri: 'direct:b', steps: [ setBody: { constant: b } ] }");
        try (Node node = folder.start()) {
            folder.delete("b.yaml");
            assertThat(error(node, "b.yaml")).contains("a.yaml:1: No route starts from direct:b");
            assertThat(node.withToken(null).get("/a").body()).isEqualTo("b");

            folder.delete("a.yaml");
            eventually().until(() -> state(node, "b.yaml").routes() == null);
        }
    }

    @Test
    void configurationsTemplatesAndRestReachOtherFilesWhenTheyChange() {
        String shared = """
                - routeConfiguration:
                    id: greet
                    interceptFrom:
                      - interceptFrom:
                          steps:
                            - setVariable: { name: word, constant: hello }
                - routeTemplate:
                    id: say
                    parameters:
                      - name: path
                    from:
                      uri: "platform-http:/{{path}}"
                      steps:
                        - setBody: { constant: hello }
                """;
        String users = """
                - route:
                    routeConfigurationId: greet
                    from: { uri: "direct:r", steps: [ setBody: { simple: "${variable.word} ${header.id}" } ] }
                - rest:
                    get:
                      - { path: "/r/{id}", to: "direct:r" }
                - templatedRoute:
                    routeTemplateRef: say
                    parameters:
                      - { name: path, value: t }
                """;
        try (Node node = folder.write("z.yaml", shared).write("a.yaml", users).start()) {
            answers(node, "/r/7", "hello 7");
            answers(node, "/t", "hello");
            folder.replace("z.yaml", "hello", "salaam");
            answers(node, "/r/7", "salaam 7");
            answers(node, "/t", "salaam");
            folder.delete("a.yaml");
            isGone(node, "/r/7");
            isGone(node, "/t");
        }
    }

    @Test
    void aConfigMapIsFollowedThroughItsLinks() throws IOException {
        Path root = folder.path();
        for (String version : List.of("v1", "v2")) {
            Files.createDirectory(root.resolve(".." + version));
            folder.write(".." + version + "/a.yaml", answering("a", "/a", version));
        }
        Files.setLastModifiedTime(root.resolve("..v2/a.yaml"), Files.getLastModifiedTime(root.resolve("..v1/a.yaml")));
        Files.createSymbolicLink(root.resolve("..data"), Path.of("..v1"));
        Files.createSymbolicLink(root.resolve("a.yaml"), Path.of("..data/a.yaml"));
        try (Node node = folder.start()) {
            answers(node, "/a", "v1");
            Path next = Files.createSymbolicLink(root.resolve("..data_tmp"), Path.of("..v2"));
            Files.move(next, root.resolve("..data"), StandardCopyOption.ATOMIC_MOVE);
            Programs.delete(root.resolve("..v1"));
            answers(node, "/a", "v2");
        }
    }

    @Test
    void aPublishFileThatStopsHalfwayIsNotRun() {
        String whole = folder.read("publish.yaml");
        try (Node node = folder.start()) {
            Api api = node.as("t");
            String before = null;
            for (String end : List.of("# How", "# The impersonated", "        - to: eventlog:")) {
                folder.write("publish.yaml", whole.substring(0, whole.indexOf(end)));
                String last = before;
                before = eventually().until(() -> error(node, "publish.yaml"), now -> !now.equals(last));
                api.store("t", "r");
            }
        }
    }

    @Test
    void aBrokenFileStopsTheStart() {
        folder.write("a.yaml", answering("a", "/a", "a") + "        - to: nosuch:thing\n");
        assertThatThrownBy(folder::start).hasMessageStartingWith("a.yaml:8: ").hasMessageContaining("nosuch");
    }
}
