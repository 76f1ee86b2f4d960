package dev.wadi.settings;

import static dev.wadi.settings.Values.integer;
import static dev.wadi.settings.Values.list;
import static dev.wadi.settings.Values.oneOf;
import static dev.wadi.settings.Values.optional;
import static dev.wadi.settings.Values.size;
import static dev.wadi.settings.Values.url;

import java.net.URI;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;

/** A setting, with its default and its parser. application.properties says what each means; a test keeps it in step. */
public final class Key<T> {
    private static final List<Key<?>> ALL = new ArrayList<>();
    private static final int GIB = 1 << 30;

    public static final Key<String> ENVIRONMENT = key("environment", "local", Values::name);
    public static final Key<Optional<String>> NODE = key("node", "", optional(Values::name));
    public static final Key<String> ROUTES_DIR = key("routes.dir", "routes", Values::text);
    public static final Key<String> DATA_DIR = key("data.dir", "data", Values::text);
    public static final Key<String> LOGGING_FORMAT = key("logging.format", "text", oneOf("text", "json"));
    public static final Key<String> LOGGING_LEVEL =
            key("logging.level", "info", oneOf("debug", "info", "warn", "error"));

    public static final Key<String> LOG =
            key("log", "jetstream", oneOf("jetstream", "memory", "redis", "kafka", "eventhubs"));
    public static final Key<Long> MEMORY_SIZE = key("memory.size", "64MiB", size(64L * GIB));

    public static final Key<List<URI>> NATS_URL =
            key("nats.url", "nats://localhost:4222", list(url("nats", "tls")).compose(Values::text));
    public static final Key<Optional<String>> NATS_STREAM = key("nats.stream", "", optional(Values::name));
    public static final Key<Optional<Integer>> NATS_REPLICAS = key("nats.replicas", "", optional(integer(1, 5)));
    public static final Key<Optional<String>> NATS_CREDENTIALS = optionalText("nats.credentials");
    public static final Key<Optional<String>> NATS_USER = optionalText("nats.user");
    public static final Key<Optional<String>> NATS_PASSWORD = optionalText("nats.password");
    public static final Key<Optional<String>> NATS_TOKEN = optionalText("nats.token");
    public static final Key<Optional<String>> NATS_TLS_CA = optionalText("nats.tls.ca");
    public static final Key<Optional<String>> NATS_TLS_CERT = optionalText("nats.tls.cert");
    public static final Key<Optional<String>> NATS_TLS_KEY = optionalText("nats.tls.key");

    public static final Key<String> KAFKA_SERVERS = key("kafka.servers", "localhost:9092", Values::text);
    public static final Key<Optional<String>> KAFKA_TOPIC = key("kafka.topic", "", optional(Values::topic));
    public static final Key<Optional<Integer>> KAFKA_REPLICAS = key("kafka.replicas", "", optional(integer(1, 9)));
    public static final Key<Optional<String>> KAFKA_CONFIG = optionalText("kafka.config");
    public static final Key<Optional<String>> EVENTHUBS_CONNECTION = optionalText("eventhubs.connection-string");

    public static final Key<Optional<String>> TRANSIENT =
            key("transient", "", optional(oneOf("redis", "nats", "in-process")));
    public static final Key<String> TRANSIENT_CHANNELS =
            key("transient.channels", "per-type", oneOf("per-type", "single"));
    public static final Key<Optional<URI>> REDIS_URL = key("redis.url", "", optional(url("redis", "rediss")));
    public static final Key<Optional<String>> REDIS_USER = optionalText("redis.user");
    public static final Key<Optional<String>> REDIS_PASSWORD = optionalText("redis.password");
    public static final Key<Optional<String>> REDIS_TLS_CA = optionalText("redis.tls.ca");
    public static final Key<Optional<String>> REDIS_TLS_CERT = optionalText("redis.tls.cert");
    public static final Key<Optional<String>> REDIS_TLS_KEY = optionalText("redis.tls.key");
    public static final Key<Duration> REDIS_RETENTION = key("redis.retention", "7d", Values::duration);
    public static final Key<Boolean> REDIS_ALLOW_LOSS = key("redis.allow-loss", "false", Values::flag);

    public static final Key<String> HTTP_HOST = key("http.host", "0.0.0.0", Values::text);
    public static final Key<Integer> HTTP_PORT = key("http.port", "8080", integer(0, 65535));
    public static final Key<List<String>> HTTP_ORIGINS = key("http.origins", "", list(Values::origin));
    public static final Key<Optional<String>> HTTP_TLS_CERT = optionalText("http.tls.cert");
    public static final Key<Optional<String>> HTTP_TLS_KEY = optionalText("http.tls.key");
    public static final Key<String> INTERNAL_HOST = key("internal.host", "127.0.0.1", Values::text);
    public static final Key<Integer> INTERNAL_PORT = key("internal.port", "8081", integer(0, 65535));

    public static final Key<List<String>> AUTH_SECRET = key("auth.secret", "", list(Values::secret));
    public static final Key<String> AUTH_HEADER = key("auth.header", "X-Sas-Token", Values::name);
    public static final Key<Optional<URI>> JWKS_URL = key("auth.jwks-url", "", optional(url("https", "http")));
    public static final Key<Optional<String>> JWT_ISSUER = optionalText("auth.issuer");
    public static final Key<Optional<String>> JWT_AUDIENCE = optionalText("auth.audience");
    public static final Key<String> CLAIM_TENANT = key("auth.claims.tenant", "cid", Values::text);
    public static final Key<String> CLAIM_USER = key("auth.claims.user", "uid", Values::text);
    public static final Key<String> CLAIM_PROJECT = key("auth.claims.project", "pid", Values::text);
    public static final Key<String> CLAIM_IDENTITY = key("auth.claims.identity", "iid", Values::text);
    public static final Key<String> CLAIM_SCOPE = key("auth.claims.scope", "scope", Values::text);
    public static final Key<String> CLAIM_TYPES = key("auth.claims.types", "types", Values::text);
    public static final Key<String> CLAIM_RESOURCES = key("auth.claims.resources", "resources", Values::text);

    public static final Key<Long> REQUEST_SIZE = key("limits.request-size", "8MiB", size(GIB));
    public static final Key<Integer> BATCH_EVENTS = key("limits.batch-events", "1000", integer(1, 100_000));
    public static final Key<Integer> JSON_DEPTH = key("limits.json-depth", "200", integer(2, 10_000));
    public static final Key<Long> FILTER_SIZE = key("limits.filter-size", "4KiB", size(16 << 10));
    public static final Key<Integer> SUBSCRIPTIONS = key("limits.subscriptions", "100", integer(1, 10_000));
    public static final Key<Duration> SILENCE = key("limits.silence", "20s", Values::duration);
    public static final Key<Duration> STALL = key("limits.stall", "1m", Values::duration);
    public static final Key<Long> TAIL_SIZE = key("tail.size", "16MiB", size(GIB));

    public static final Key<Optional<Long>> IN_FLIGHT = key("shares.in-flight", "", optional(size(GIB)));
    public static final Key<Optional<Integer>> SOCKETS = key("shares.sockets", "", optional(integer(16, 10_000_000)));
    public static final Key<Optional<Long>> SUBSCRIPTION_MEMORY =
            key("shares.subscriptions", "", optional(size(64L * GIB)));
    public static final Key<Optional<Long>> UNSENT = key("shares.unsent", "", optional(size(64L * GIB)));

    public static final Key<PerTenant> PUBLISH_RATE = key("quotas.publish-rate", "none", PerTenant::parse);
    public static final Key<PerTenant> CONNECTIONS = key("quotas.connections", "none", PerTenant::parse);
    public static final Key<PerTenant> POLLING_CONNECTIONS =
            key("quotas.polling-connections", "5000", PerTenant::parse);
    public static final Key<PerTenant> REPLAYS = key("quotas.replays", "none", PerTenant::parse);

    public static final Key<Optional<URI>> TRACING_ENDPOINT =
            key("tracing.endpoint", "", optional(url("http", "https")));
    public static final Key<List<String>> TRACING_HEADERS = key("tracing.headers", "", list(Values::header));
    public static final Key<Double> TRACING_RATIO = key("tracing.ratio", "1", Values::ratio);
    public static final Key<String> TRACING_SERVICE = key("tracing.service", "wadi", Values::text);

    private final String name;
    private final String defaultValue;
    private final Function<String, T> parser;

    private Key(String name, String defaultValue, Function<String, T> parser) {
        this.name = name;
        this.defaultValue = defaultValue;
        this.parser = parser;
    }

    private static <T> Key<T> key(String name, String defaultValue, Function<String, T> parser) {
        Key<T> key = new Key<>("wadi." + name, defaultValue, parser);
        ALL.add(key);
        return key;
    }

    private static Key<Optional<String>> optionalText(String name) {
        return key(name, "", optional(Values::text));
    }

    public static List<Key<?>> all() {
        return List.copyOf(ALL);
    }

    public String defaultValue() {
        return defaultValue;
    }

    /** The environment variable that overrides it. */
    public String variable() {
        return name.toUpperCase(Locale.ROOT).replace('.', '_').replace('-', '_');
    }

    T parse(String value) {
        return parser.apply(value);
    }

    @Override
    public String toString() {
        return name;
    }
}
