package dev.wadi.testing;

import static dev.wadi.testing.Programs.unchecked;

import dev.wadi.Gateway;
import dev.wadi.auth.Caller;
import dev.wadi.auth.SasToken;
import dev.wadi.auth.Scope;
import dev.wadi.event.Patterns;
import dev.wadi.settings.Settings;
import java.io.File;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.UUID;

/** A whole gateway in this process, with the shipped routes, on free ports and in an environment of its own. */
public final class Node implements AutoCloseable {
    public static final String SECRET = "a-key-for-tests-of-more-than-32-bytes";

    private final Map<String, String> settings = new HashMap<>();
    private final Gateway gateway;

    /** Settings come as key, value, key, value. */
    public Node(NatsServer nats, String... overrides) {
        settings.put("wadi.nats.url", nats.url());
        settings.put("wadi.environment", unique("e"));
        settings.put("wadi.http.host", "127.0.0.1");
        settings.put("wadi.http.port", "0");
        settings.put("wadi.internal.port", "0");
        settings.put("wadi.auth.secret", SECRET);
        for (int i = 0; i < overrides.length; i += 2) {
            settings.put(overrides[i], overrides[i + 1]);
        }
        gateway = unchecked(() -> new Gateway(new Settings(Path.of("").toAbsolutePath(), settings)));
    }

    public Node(String... overrides) {
        this(NatsServer.shared(), overrides);
    }

    public static String unique(String prefix) {
        return prefix + UUID.randomUUID().toString().substring(0, 8);
    }

    /** A copy of the shipped routes, to edit and then name in wadi.routes.dir. */
    public static Path copyOfRoutes() {
        Path copy = Programs.scratch("routes");
        for (File file : new File("routes").listFiles(File::isFile)) {
            unchecked(() -> Files.copy(file.toPath(), copy.resolve(file.getName())));
        }
        return copy;
    }

    /** A token for an hour. With no scopes named, it has the default ones. */
    public static String token(String tenant, Scope... scopes) {
        return token(tenant, Instant.now().plusSeconds(3600), scopes);
    }

    public static String token(String tenant, Instant expiry, Scope... scopes) {
        Set<Scope> granted = scopes.length == 0 ? Scope.DEFAULT : Set.of(scopes);
        return SasToken.sign(new Caller(tenant, null, null, null, expiry, granted, Patterns.ANY, Patterns.ANY), SECRET);
    }

    public Gateway gateway() {
        return gateway;
    }

    public String environment() {
        return settings.get("wadi.environment");
    }

    public String stream() {
        return settings.getOrDefault("wadi.nats.stream", "SITE_EVENTS_" + environment());
    }

    public Api withToken(String token) {
        return new Api("http://127.0.0.1:" + gateway.port(), token);
    }

    public Api as(String tenant) {
        return withToken(token(tenant));
    }

    /** A tenant that no other test uses. */
    public Api newTenant() {
        return as(unique("t"));
    }

    public Api internal(String token) {
        return new Api("http://127.0.0.1:" + gateway.internalPort(), token);
    }

    /** A sample of /observe/metrics, named with its labels as they are printed there. */
    public double metric(String sample) {
        return internal(null)
                .get("/observe/metrics")
                .expect(200)
                .body()
                .lines()
                .filter(line -> line.startsWith(sample + " "))
                .mapToDouble(line -> Double.parseDouble(line.substring(sample.length() + 1)))
                .findFirst()
                .orElseThrow(() -> new AssertionError("No metric " + sample));
    }

    @Override
    public void close() {
        gateway.close();
    }
}
