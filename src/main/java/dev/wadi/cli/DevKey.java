package dev.wadi.cli;

import dev.wadi.settings.BadSetting;
import dev.wadi.settings.Key;
import dev.wadi.settings.Settings;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import java.util.HexFormat;
import java.util.List;

/** The key that signs tokens on the command line: the first of wadi.auth.secret, or else the one that dev keeps. */
final class DevKey {
    private static final int KEY_BYTES = 32;

    private DevKey() {}

    static String find(Settings settings) throws IOException {
        List<String> secrets = settings.get(Key.AUTH_SECRET);
        if (!secrets.isEmpty()) {
            return secrets.get(0);
        }
        if (!Files.exists(file(settings))) {
            throw new BadSetting(Key.AUTH_SECRET, "is not set, and 'bin/wadi dev' has not made a key yet");
        }
        return Files.readString(file(settings)).strip();
    }

    static String findOrMake(Settings settings) throws IOException {
        Path file = file(settings);
        if (settings.get(Key.AUTH_SECRET).isEmpty() && !Files.exists(file)) {
            byte[] key = new byte[KEY_BYTES];
            new SecureRandom().nextBytes(key);
            // A temporary file is readable by its owner alone.
            Path draft = Files.createTempFile(Files.createDirectories(settings.path(Key.DATA_DIR)), "key", null);
            Files.move(Files.writeString(draft, HexFormat.of().formatHex(key)), file);
        }
        return find(settings);
    }

    private static Path file(Settings settings) {
        return settings.path(Key.DATA_DIR).resolve("dev.key");
    }
}
