package dev.wadi.cli;

import dev.wadi.Gateway;
import dev.wadi.camel.files.FileState;
import dev.wadi.settings.Key;
import dev.wadi.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Parameters;

@Command(name = "routes", description = "Works on the YAML routes.")
final class Routes {
    @Command(description = "Builds every route without starting it or connecting to anything, and reports each file.")
    int check(
            @Parameters(
                            paramLabel = "PATH",
                            arity = "0..*",
                            description = "A folder to check instead of wadi.routes.dir, or files to check as if"
                                    + " they were copied into it.")
                    @Nullable
                    List<Path> paths)
            throws IOException, InterruptedException {
        Settings settings = Main.settings();
        List<Path> files = new ArrayList<>();
        for (Path path : paths == null ? List.<Path>of() : paths) {
            if (Files.isDirectory(path)) {
                settings = settings.with(Key.ROUTES_DIR, path.toAbsolutePath().toString());
            } else {
                files.add(path);
            }
        }
        List<FileState> states = Gateway.checkRoutes(settings, files);
        for (FileState state : states) {
            if (state.error() == null) {
                System.out.println(state.file() + ": ok " + state.routes());
            } else {
                System.err.println(state.error());
            }
        }
        return states.stream().allMatch(state -> state.error() == null) ? 0 : 1;
    }
}
