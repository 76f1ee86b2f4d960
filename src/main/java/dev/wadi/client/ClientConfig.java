package dev.wadi.client;

import dev.wadi.log.jetstream.JetStreamLog;
import dev.wadi.log.jetstream.NatsAddress;
import dev.wadi.settings.Values;
import dev.wadi.trace.Tracing;
import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.OpenTelemetry;
import java.io.IOException;
import java.net.http.HttpClient;
import java.nio.file.Path;
import java.time.Duration;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import java.util.function.Function;
import java.util.function.Supplier;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** The {@code eventing.*} settings, and the things that a setting cannot name. Immutable. */
public final class ClientConfig {
    static final String TRANSPORT = "eventing.transport";
    static final String SERVICE = "eventing.service-name";
    static final String TOKEN = "eventing.token";
    static final String OFFSETS_DIR = "eventing.offsets.dir";
    static final String GATEWAY_URL = "eventing.gateway.url";
    static final String INTERNAL_URL = "eventing.gateway.internal-url";

    private static final String ENVIRONMENT = "eventing.environment";
    private static final String NATS_URL = "eventing.nats.url";
    private static final String NATS_STREAM = "eventing.nats.stream";
    private static final String NATS_CREDENTIALS = "eventing.nats.credentials";
    private static final String NATS_USER = "eventing.nats.user";
    private static final String NATS_PASSWORD = "eventing.nats.password";
    private static final String NATS_TOKEN = "eventing.nats.token";

    private static final Map<String, Function<String, ?>> RULES = Map.ofEntries(
            Map.entry(TRANSPORT, Values.oneOf("gateway", "nats")),
            Map.entry(SERVICE, Values::name),
            Map.entry(TOKEN, Function.identity()),
            Map.entry(OFFSETS_DIR, Path::of),
            Map.entry(GATEWAY_URL, Values.url("http", "https")),
            Map.entry(INTERNAL_URL, Values.url("http", "https")),
            Map.entry(ENVIRONMENT, Values::name),
            Map.entry(NATS_URL, Values.list(Values.url("nats", "tls"))),
            Map.entry(NATS_STREAM, Values::name),
            Map.entry(NATS_CREDENTIALS, Path::of),
            Map.entry(NATS_USER, Function.identity()),
            Map.entry(NATS_PASSWORD, Function.identity()),
            Map.entry(NATS_TOKEN, Function.identity()));

    private final Map<String, String> settings;
    private final @Nullable Supplier<String> tokens;
    private final OffsetStore offsets;
    private final @Nullable SSLContext tls;
    private final @Nullable OpenTelemetry telemetry;

    private ClientConfig(
            Map<String, String> settings,
            @Nullable Supplier<String> tokens,
            OffsetStore offsets,
            @Nullable SSLContext tls,
            @Nullable OpenTelemetry telemetry) {
        this.settings = settings;
        this.tokens = tokens;
        this.offsets = offsets;
        this.tls = tls;
        this.telemetry = telemetry;
    }

    /** From the environment, where {@code eventing.nats.url} is {@code EVENTING_NATS_URL}, and above it system properties. */
    public static ClientConfig load() {
        Map<Object, Object> settings = new HashMap<>();
        for (String key : RULES.keySet()) {
            settings.put(
                    key,
                    System.getenv().getOrDefault(key.toUpperCase(Locale.ROOT).replaceAll("[.-]", "_"), ""));
        }
        settings.putAll(System.getProperties());
        return of(settings);
    }

    /**
     * From a map or {@link java.util.Properties}. Keys outside {@code eventing.*} and empty values are passed over.
     *
     * @throws IllegalArgumentException for an unknown key or a bad value
     */
    public static ClientConfig of(Map<?, ?> properties) {
        Map<String, String> settings = new HashMap<>();
        properties.forEach((key, value) -> {
            String text = Objects.toString(value, "").strip();
            if (key.toString().startsWith("eventing.") && !text.isEmpty()) {
                check(key.toString(), text);
                settings.put(key.toString(), text);
            }
        });
        String token = settings.get(TOKEN);
        String folder = settings.get(OFFSETS_DIR);
        return new ClientConfig(
                settings,
                token == null ? null : () -> token,
                folder == null ? new MemoryOffsetStore() : new FileOffsetStore(Path.of(folder)),
                null,
                null);
    }

    private static void check(String key, String value) {
        Function<String, ?> rule = RULES.get(key);
        if (rule == null) {
            throw new IllegalArgumentException(key + " is not a setting. These are: " + new TreeSet<>(RULES.keySet()));
        }
        try {
            Objects.requireNonNull(rule.apply(value));
        } catch (IllegalArgumentException e) {
            throw new IllegalArgumentException(key + " has a bad value: " + e.getMessage(), e);
        }
    }

    /** The service's own token. It is asked for at each request and every few seconds, from any thread, so keep it cached. */
    public ClientConfig withTokens(Supplier<String> supplier) {
        return new ClientConfig(settings, supplier, offsets, tls, telemetry);
    }

    public ClientConfig withOffsets(OffsetStore store) {
        return new ClientConfig(settings, tokens, store, tls, telemetry);
    }

    /** For an https gateway, and for NATS, which it then reaches over TLS only. */
    public ClientConfig withTls(SSLContext context) {
        return new ClientConfig(settings, tokens, offsets, context, telemetry);
    }

    /** In place of the global instance. */
    public ClientConfig withOpenTelemetry(OpenTelemetry instance) {
        return new ClientConfig(settings, tokens, offsets, tls, instance);
    }

    boolean isDirect() {
        return "nats".equalsIgnoreCase(settings.get(TRANSPORT));
    }

    /** @param purpose completes "is needed ..." */
    String require(String key, String purpose) {
        String value = settings.get(key);
        if (value == null) {
            throw new IllegalStateException(key + " is needed " + purpose + ". Set it.");
        }
        return value;
    }

    /** Without a slash at its end. */
    String url(String key, String purpose) {
        return require(key, purpose).replaceFirst("/+$", "");
    }

    Supplier<String> tokens(String purpose) {
        if (tokens == null) {
            throw new IllegalStateException(TOKEN + " is needed " + purpose + ". Set it, or call withTokens.");
        }
        return tokens;
    }

    OffsetStore offsets() {
        return offsets;
    }

    String environment() {
        return settings.getOrDefault(ENVIRONMENT, "local");
    }

    Tracing tracing() {
        return new Tracing((telemetry == null ? GlobalOpenTelemetry.getOrNoop() : telemetry).getTracerProvider());
    }

    HttpClient newHttpClient() {
        HttpClient.Builder http =
                HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(Duration.ofSeconds(5));
        return (tls == null ? http : http.sslContext(tls)).build();
    }

    JetStreamLog openLog() throws IOException, InterruptedException {
        String credentials = settings.get(NATS_CREDENTIALS);
        NatsAddress address = new NatsAddress(
                Values.list(Function.identity()).apply(require(NATS_URL, "with " + TRANSPORT + "=nats")),
                credentials == null ? null : Path.of(credentials),
                settings.get(NATS_USER),
                settings.get(NATS_PASSWORD),
                settings.get(NATS_TOKEN),
                tls);
        String stream = settings.getOrDefault(NATS_STREAM, JetStreamLog.defaultStream(environment()));
        try {
            return JetStreamLog.open(new JetStreamLog.Config(
                    address, environment(), stream, 0, settings.getOrDefault(SERVICE, "wadi-client")));
        } catch (IOException | IllegalStateException e) {
            // The log's advice names the gateway's settings, which have their twins here, but for the authority.
            String advice = String.valueOf(e.getMessage())
                    .replace("wadi.nats.tls.ca", "an authority that is trusted (see withTls)")
                    .replaceAll("wadi\\.(nats|environment)", "eventing.$1");
            throw new IOException(advice, e);
        }
    }
}
