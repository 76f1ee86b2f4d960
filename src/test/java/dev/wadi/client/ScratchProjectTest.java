package dev.wadi.client;

import static dev.wadi.testing.Programs.unchecked;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.testing.Programs;
import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** A service's own Maven project, outside the checkout, whose only dependency is Wadi and whose code is the docs' example. */
class ScratchProjectTest {
    /** Both are modules of one build, so that Wadi's real pom is resolved and nothing is installed. */
    private static final String BUILD = """
            <project>
              <modelVersion>4.0.0</modelVersion>
              <groupId>example</groupId><artifactId>build</artifactId><version>1</version><packaging>pom</packaging>
              <modules><module>wadi</module><module>service</module></modules>
            </project>
            """;

    @Test
    void theExampleRunsOnBothPathsWithNoneOfTheGatewaysLibraries(@TempDir Path project) throws IOException {
        Programs.require("mvn");
        String pom = Files.readString(Path.of("pom.xml"));
        String docs = Files.readString(Path.of("docs/java-client.md"));
        write(project.resolve("pom.xml"), BUILD);
        write(project.resolve("wadi/pom.xml"), pom);
        copyClasses(Files.createDirectories(project.resolve("wadi/target")).resolve("classes"));
        String plugins = Stream.of("resources", "compiler", "dependency")
                .map(name ->
                        first("(<artifactId>maven-" + name + "-plugin</artifactId>\\s*<version>.*?</version>)", pom))
                .collect(Collectors.joining("</plugin><plugin>", "<plugins><plugin>", "</plugin></plugins>"));
        write(project.resolve("service/pom.xml"), """
            <project>
              <modelVersion>4.0.0</modelVersion>
              <groupId>example</groupId><artifactId>service</artifactId><version>1</version>
              <properties><maven.compiler.release>25</maven.compiler.release></properties>
              <dependencies>%s</dependencies>
              <build>%s</build>
            </project>
            """.formatted(first("```xml(.*?)```", docs), plugins));
        write(project.resolve("service/src/main/java/Orders.java"), first("```java(.*?)```", docs));

        Programs.run(
                "mvn",
                "-B",
                "-q",
                "-f",
                project.toString(),
                "-pl",
                "service",
                "-am",
                "compile",
                "dependency:build-classpath",
                "-Dmdep.outputFile=target/classpath");

        String classpath = Files.readString(project.resolve("service/target/classpath"));
        assertThat(Stream.of(classpath.split(File.pathSeparator))
                        .map(jar -> Path.of(jar).getFileName().toString().replaceFirst("-\\d.*", "")))
                .containsExactlyInAnyOrder(
                        "classes",
                        "jspecify",
                        "slf4j-api",
                        "jackson-databind",
                        "jackson-annotations",
                        "jackson-core",
                        "jnats",
                        "bcprov-lts8on",
                        "cloudevents-core",
                        "cloudevents-api",
                        "opentelemetry-api",
                        "opentelemetry-context",
                        "opentelemetry-common");
        try (Site site = new Site()) {
            for (String transport : List.of("gateway", "nats")) {
                List<String> command = new ArrayList<>(List.of(
                        Programs.JAVA,
                        "-cp",
                        project.resolve("service/target/classes") + File.pathSeparator + classpath));
                site.settings(transport, "orders").forEach((key, value) -> command.add("-D" + key + "=" + value));
                command.add("Orders");

                assertThat(Programs.run(command.toArray(String[]::new)))
                        .isEqualTo("acme placed Order[number=42] at offset " + site.lastOffset());
            }
        }
    }

    private static void copyClasses(Path copy) throws IOException {
        Path classes = Path.of("target/classes");
        try (Stream<Path> files = Files.walk(classes)) {
            files.forEach(file -> unchecked(() -> Files.copy(file, copy.resolve(classes.relativize(file)))));
        }
    }

    private static String first(String pattern, String text) {
        return Pattern.compile(pattern, Pattern.DOTALL)
                .matcher(text)
                .results()
                .findFirst()
                .orElseThrow()
                .group(1);
    }

    private static void write(Path file, String text) throws IOException {
        Files.createDirectories(file.getParent());
        Files.writeString(file, text);
    }
}
