package dev.wadi.settings;

import java.io.IOException;
import java.io.StringReader;
import java.nio.charset.CharacterCodingException;
import java.nio.file.Files;
import java.nio.file.NoSuchFileException;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.Optional;
import java.util.Properties;
import java.util.TreeMap;
import java.util.UUID;

/** The settings of one process: the environment over a file over the defaults, all checked when they are read. */
public final class Settings {
    private static final String PREFIX = "wadi.";

    private final Path home;
    private final Map<String, String> written;
    private final Map<Key<?>, Object> values = new HashMap<>();
    private final List<StreamSettings> streams;

    /**
     * @param home what relative paths start from
     * @param properties keys outside {@code wadi.*} are kept for Camel and for placeholders in routes
     */
    public Settings(Path home, Map<String, String> properties) {
        this.home = home;
        this.written = new TreeMap<>(properties);
        if (written.getOrDefault(Key.NODE.toString(), "").isEmpty()) {
            written.put(Key.NODE.toString(), UUID.randomUUID().toString().substring(24));
        }
        for (Key<?> key : Key.all()) {
            try {
                values.put(key, key.parse(written.computeIfAbsent(key.toString(), name -> key.defaultValue())));
            } catch (IllegalArgumentException e) {
                throw new BadSetting(key, "has a bad value: " + e.getMessage());
            }
        }
        streams = StreamSettings.parse(written);
        for (String name : written.keySet()) {
            if (name.startsWith(PREFIX)
                    && !name.startsWith(StreamSettings.PREFIX)
                    && Key.all().stream().noneMatch(key -> key.toString().equals(name))) {
                throw new BadSetting(name + " is not a setting. The shipped application.properties lists them all.");
            }
        }
    }

    /** Reads {@code WADI_CONFIG}, or else application.properties in the home folder. */
    public static Settings load(Path home, Map<String, String> environment) {
        Map<String, String> properties =
                read(home.resolve(environment.getOrDefault("WADI_CONFIG", "application.properties")));
        for (Key<?> key : Key.all()) {
            String override = environment.get(key.variable());
            if (override != null) {
                properties.put(key.toString(), override.strip());
            }
        }
        environment.forEach((variable, value) ->
                StreamSettings.keyOf(variable).ifPresent(key -> properties.put(key, value.strip())));
        return new Settings(home, properties);
    }

    private static Map<String, String> read(Path file) {
        Properties properties = new Properties();
        try {
            properties.load(new StringReader(Files.readString(file).replaceFirst("^\\x{FEFF}", "")));
        } catch (NoSuchFileException e) {
            throw new BadSetting("The settings file " + file + " does not exist.");
        } catch (CharacterCodingException e) {
            throw new BadSetting(file + " is not UTF-8. Save it as UTF-8.");
        } catch (IOException | IllegalArgumentException e) {
            throw new BadSetting("Cannot read " + file + ": " + e.getMessage());
        }
        Map<String, String> read = new HashMap<>();
        for (String name : properties.stringPropertyNames()) {
            String lower = name.toLowerCase(Locale.ROOT);
            if (lower.startsWith("wadi_")) {
                throw new BadSetting(
                        name + " in " + file + " is spelled like an environment variable. Use its wadi.* key.");
            }
            read.put(
                    lower.startsWith(PREFIX) ? lower : name,
                    properties.getProperty(name).strip());
        }
        return read;
    }

    @SuppressWarnings("unchecked") // Each value came from its own key's parser.
    public <T> T get(Key<T> key) {
        return (T) Objects.requireNonNull(values.get(key));
    }

    public List<StreamSettings> streams() {
        return streams;
    }

    public String node() {
        return get(Key.NODE).orElseThrow();
    }

    public Path path(Key<String> key) {
        return home.resolve(get(key));
    }

    /** A file that must be readable if it is named. */
    public Optional<Path> file(Key<Optional<String>> key) {
        Optional<Path> file = get(key).map(home::resolve);
        if (file.isPresent() && !Files.isReadable(file.get())) {
            throw new BadSetting(key, "names " + file.get() + ", which cannot be read");
        }
        return file;
    }

    /** Whether the key has another value than its default. */
    public boolean isChanged(Key<?> key) {
        return !key.defaultValue().equals(written.get(key.toString()));
    }

    public Settings with(Key<?> key, String value) {
        Map<String, String> changed = new HashMap<>(written);
        changed.put(key.toString(), value);
        return new Settings(home, changed);
    }

    /** The same folders, environment and properties for routes, with a log in memory and nothing to connect to. */
    public Settings offline() {
        Map<String, String> kept = new HashMap<>(written);
        kept.keySet().removeIf(name -> name.startsWith(PREFIX));
        for (Key<?> key : List.of(Key.ENVIRONMENT, Key.ROUTES_DIR, Key.DATA_DIR)) {
            kept.put(key.toString(), written.get(key.toString()));
        }
        kept.put(Key.LOG.toString(), "memory");
        kept.put(Key.AUTH_SECRET.toString(), UUID.randomUUID().toString());
        return new Settings(home, kept);
    }

    /** Everything, as text. */
    public Properties properties() {
        Properties properties = new Properties();
        properties.putAll(written);
        return properties;
    }
}
