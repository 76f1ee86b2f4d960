package dev.wadi.camel;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.support.PluginHelper;
import org.apache.camel.support.ResourceHelper;

/** The YAML routes in a folder. */
public final class RouteFiles {
    private final Path folder;

    public RouteFiles(Path folder) {
        this.folder = folder;
    }

    public void load(CamelContext camel) throws IOException {
        for (Path file : list()) {
            try {
                PluginHelper.getRoutesLoader(camel)
                        .loadRoutes(ResourceHelper.fromBytes(file.getFileName().toString(), Files.readAllBytes(file)));
            } catch (Exception e) {
                throw new IOException("Cannot load " + file + ": " + e.getMessage(), e);
            }
        }
    }

    private List<Path> list() throws IOException {
        if (!Files.isDirectory(folder)) {
            throw new IOException("wadi.routes.dir names " + folder + ", which is not a folder.");
        }
        try (Stream<Path> files = Files.list(folder)) {
            return files.filter(file -> file.toString().endsWith(".yaml"))
                    .sorted()
                    .toList();
        }
    }
}
