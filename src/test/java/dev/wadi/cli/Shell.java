package dev.wadi.cli;

import static dev.wadi.testing.Programs.eventually;
import static dev.wadi.testing.Programs.unchecked;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** A user's terminal, in a folder of its own, with the unpacked package's launcher as $wadi. */
final class Shell implements AutoCloseable {
    /** Built from a copy of the source, which is then deleted. */
    private static final Path HOME = unpack();

    final Path folder = Programs.scratch("shell");
    final Map<String, String> environment = new HashMap<>(Map.of(
            "wadi", HOME + "/bin/wadi",
            "WADI_DATA_DIR", folder + "/data",
            "WADI_HTTP_HOST", "127.0.0.1",
            "WADI_HTTP_PORT", "" + Programs.freePort(),
            "WADI_INTERNAL_PORT", "" + Programs.freePort()));

    private final List<Process> started = new ArrayList<>();

    record Job(Process process, Path output, Path errors) {
        String out() {
            return unchecked(() -> Files.readString(output));
        }

        String err() {
            return unchecked(() -> Files.readString(errors));
        }

        Job says(String text) {
            eventually().untilAsserted(() -> assertThat(out() + err()).contains(text));
            return this;
        }

        Job exits(int code) {
            eventually().until(() -> !process.isAlive());
            assertThat(process.exitValue()).as(err()).isEqualTo(code);
            return this;
        }

        /** With SIGTERM. */
        Job stop() {
            process.destroy();
            return exits(143);
        }
    }

    private static Path unpack() {
        Path folder = unchecked(() -> Files.createTempDirectory("wadi package"));
        Runtime.getRuntime().addShutdownHook(new Thread(() -> Programs.delete(folder)));
        String script = """
                mkdir -p "$0/source/src" "$0/home"
                cp -R .mvn README.md application.properties bin docs pom.xml routes "$0/source"
                cp -R src/main "$0/source/src"
                tar -xzf "$("$0/source/bin/package")" --strip-components=1 -C "$0/home"
                rm -rf "$0/source"
                """;
        Programs.run("bash", "-ec", "exec 2>&1\n" + script, folder.toString());
        return folder.resolve("home");
    }

    Job start(String commandLine) {
        Path output = folder.resolve(started.size() + ".out");
        Path errors = folder.resolve(started.size() + ".err");
        ProcessBuilder builder = new ProcessBuilder("bash", "-c", "exec " + commandLine)
                .directory(folder.toFile())
                .redirectOutput(output.toFile())
                .redirectError(errors.toFile());
        builder.environment().keySet().removeIf(name -> name.startsWith("WADI_"));
        builder.environment().putAll(environment);
        Process process = Programs.start(builder);
        started.add(process);
        return new Job(process, output, errors);
    }

    Job wadi(String arguments) {
        return start("\"$wadi\" " + arguments);
    }

    @Override
    public void close() {
        started.forEach(Process::destroy);
        started.forEach(process -> process.onExit().join());
    }
}
