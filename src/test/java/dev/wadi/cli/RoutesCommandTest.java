package dev.wadi.cli;

import static java.nio.file.StandardCopyOption.COPY_ATTRIBUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.testing.Programs;
import dev.wadi.testing.RouteFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

/** The launcher itself, in an installation of its own. */
class RoutesCommandTest {
    /** Fetched by the build, and on no class path. */
    private static final Path COMPONENT = Path.of("target/test-lib/camel-jmx.jar");

    private final Path home = Programs.scratch("a home");

    private record Outcome(int status, String output) {}

    private Outcome check(Path file) throws IOException, InterruptedException {
        Process process = Programs.start(
                new ProcessBuilder(home.resolve("bin/wadi").toString(), "routes", "check", file.toString())
                        .redirectErrorStream(true));
        String output = String.join("\n", process.inputReader().lines().toList());
        return new Outcome(process.waitFor(), output);
    }

    @Test
    void aJarInLibAddsItsComponent() throws Exception {
        for (String folder : new String[] {"bin", "lib", "target", "src/main"}) {
            Files.createDirectories(home.resolve(folder));
        }
        Files.copy(Path.of("bin/wadi"), home.resolve("bin/wadi"), COPY_ATTRIBUTES);
        Files.move(new RouteFolder().path(), home.resolve("routes"));
        for (String empty : new String[] {"application.properties", "pom.xml", "target/wadi.jar"}) {
            Files.createFile(home.resolve(empty));
        }
        Files.writeString(home.resolve("target/classpath"), System.getProperty("java.class.path"));
        Path file = Files.writeString(
                home.resolve("print.yml"),
                "- from:\n    uri: jmx:platform?objectDomain=d&objectName=n\n    steps:\n      - to: log:out\n");

        Outcome without = check(file);
        assertThat(without.output).contains("publish.yaml: ok", "print.yml:1: ", "jmx://platform", "lib/");
        assertThat(without.status).isEqualTo(1);

        Files.copy(COMPONENT, home.resolve("lib").resolve(COMPONENT.getFileName()));
        Outcome with = check(file);
        assertThat(with.output).contains("print.yml: ok").doesNotContainIgnoringCase("warn");
        assertThat(with.status).isZero();
    }
}
