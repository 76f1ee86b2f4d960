package dev.wadi.client;

import dev.wadi.consume.EventConsumer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.nio.file.StandardOpenOption;
import java.util.UUID;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** A file for each subscription, holding {@code epoch:offset}. A crash leaves the old position or the new one, whole. */
public final class FileOffsetStore implements OffsetStore {
    private static final Pattern CONTENT = Pattern.compile("(.+):(\\d{1,18})\\s*");

    private final Path folder;

    public FileOffsetStore(Path folder) {
        this.folder = folder;
    }

    @Override
    public @Nullable Position load(String subscription) {
        Path file = file(subscription);
        try {
            Matcher parts = CONTENT.matcher(Files.readString(file));
            if (!parts.matches()) {
                throw new IOException("It does not hold epoch:offset. Mend it, or delete it to start anew.");
            }
            return new Position(parts.group(1), Long.parseLong(parts.group(2)));
        } catch (NoSuchFileException e) {
            return null;
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot read the position in " + file + ": " + e.getMessage(), e);
        }
    }

    @Override
    public void save(String subscription, Position position) {
        Path file = file(subscription);
        try {
            // A name of its own, since replicas may share the folder.
            Path draft = Files.createDirectories(folder).resolve(UUID.randomUUID() + ".tmp");
            try {
                Files.writeString(
                        draft,
                        position.epoch() + ":" + position.offset() + "\n",
                        StandardOpenOption.CREATE_NEW,
                        StandardOpenOption.WRITE,
                        StandardOpenOption.SYNC);
                Files.move(draft, file, StandardCopyOption.ATOMIC_MOVE);
            } finally {
                Files.deleteIfExists(draft);
            }
        } catch (IOException e) {
            throw new UncheckedIOException("Cannot save the position in " + file + ": " + e, e);
        }
    }

    private Path file(String subscription) {
        return folder.resolve(EventConsumer.requireName(subscription) + ".offset");
    }
}
