package dev.wadi.testing;

import static dev.wadi.testing.Programs.eventually;
import static dev.wadi.testing.Programs.unchecked;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.camel.files.FileState;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Objects;
import java.util.stream.Stream;

/** A copy of the shipped routes, as an integrator edits it. */
public record RouteFolder(Path path) {
    public RouteFolder() {
        this(Node.copyOfRoutes());
    }

    /** A route that answers a path with a text. */
    public static String answering(String id, String path, String text) {
        return """
                - route:
                    id: %s
                    from:
                      uri: platform-http:%s
                      steps:
                        - setBody:
                            constant: %s
                """.formatted(id, path, text);
    }

    /** Waits until a file has an error, and gives it. */
    public static String error(Node node, String file) {
        return eventually().until(() -> state(node, file).error(), Objects::nonNull);
    }

    public static FileState state(Node node, String file) {
        return node.gateway().routeFiles().stream()
                .filter(state -> state.file().equals(file))
                .findFirst()
                .orElse(new FileState(file, null, null));
    }

    public Node start(String... settings) {
        return new Node(Stream.concat(Stream.of("wadi.routes.dir", path.toString()), Stream.of(settings))
                .toArray(String[]::new));
    }

    public String read(String file) {
        return unchecked(() -> Files.readString(path.resolve(file)));
    }

    public RouteFolder write(String file, String text) {
        unchecked(() -> Files.writeString(path.resolve(file), text));
        return this;
    }

    public RouteFolder replace(String file, String old, String text) {
        assertThat(read(file)).contains(old);
        return write(file, read(file).replace(old, text));
    }

    public RouteFolder copyExample(String file) {
        return write(file, unchecked(() -> Files.readString(Path.of("routes/examples", file))));
    }

    public void delete(String file) {
        unchecked(() -> Files.deleteIfExists(path.resolve(file)));
    }
}
