package dev.wadi.camel.files;

import java.io.IOException;
import java.io.InputStream;
import java.nio.ByteBuffer;
import java.nio.charset.StandardCharsets;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A file as it was at one moment. Equal by content, since times and sizes miss swapped links and quick edits. */
record RouteFile(String name, ByteBuffer content, @Nullable String unreadable) {
    private static final int MAX_BYTES = 1 << 20;

    /** Editors' locks and backups, and a ConfigMap's inner folders, start with one of these or end otherwise. */
    private static final Pattern NAME = Pattern.compile("(?i)[^.#~].*\\.ya?ml");

    static Map<String, RouteFile> readAll(Path folder) throws IOException {
        if (!Files.isDirectory(folder)) {
            throw new IOException("wadi.routes.dir names " + folder + ", which is not a folder.");
        }
        List<Path> paths;
        try (Stream<Path> all = Files.list(folder)) {
            paths = all.filter(RouteFile::hasRouteName)
                    .filter(Files::isRegularFile)
                    .toList();
        }
        Map<String, RouteFile> files = new TreeMap<>();
        for (Path path : paths) {
            RouteFile file = read(path);
            files.put(file.name, file);
        }
        return files;
    }

    static RouteFile read(Path path) {
        String name = path.getFileName().toString();
        if (!hasRouteName(path)) {
            return unreadable(name, "A route file's name ends in .yaml or .yml, and does not start with . # or ~.");
        }
        try (InputStream in = Files.newInputStream(path)) {
            byte[] bytes = in.readNBytes(MAX_BYTES + 1);
            return bytes.length > MAX_BYTES
                    ? unreadable(name, "The file is larger than 1 MiB. Split it.")
                    : new RouteFile(name, ByteBuffer.wrap(bytes).asReadOnlyBuffer(), null);
        } catch (IOException e) {
            return unreadable(name, "The file cannot be read: " + e);
        }
    }

    byte[] bytes() {
        if (unreadable != null) {
            throw new RouteFault(name, 0, unreadable);
        }
        byte[] bytes = new byte[content.remaining()];
        content.get(0, bytes);
        return bytes;
    }

    /** By its text alone, since a file that is asked may not parse. */
    boolean seemsToDeclare(String routeId) {
        return Pattern.compile("\\bid: *[\"']?" + Pattern.quote(routeId) + "(?![\\w.-])")
                .matcher(StandardCharsets.UTF_8.decode(content.duplicate()))
                .find();
    }

    private static boolean hasRouteName(Path path) {
        return NAME.matcher(String.valueOf(path.getFileName())).matches();
    }

    private static RouteFile unreadable(String name, String why) {
        return new RouteFile(name, ByteBuffer.allocate(0), why);
    }
}
