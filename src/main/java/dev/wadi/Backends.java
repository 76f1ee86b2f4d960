package dev.wadi;

import dev.wadi.auth.Authenticator;
import dev.wadi.auth.JwtVerifier;
import dev.wadi.log.EventLog;
import dev.wadi.log.FurtherStream;
import dev.wadi.log.Startup;
import dev.wadi.log.jetstream.JetStreamLog;
import dev.wadi.log.jetstream.NatsAddress;
import dev.wadi.log.kafka.EventHubs;
import dev.wadi.log.kafka.KafkaLog;
import dev.wadi.log.memory.MemoryLog;
import dev.wadi.log.redis.RedisLog;
import dev.wadi.redis.RedisAddress;
import dev.wadi.settings.BadSetting;
import dev.wadi.settings.Key;
import dev.wadi.settings.Settings;
import dev.wadi.settings.StreamSettings;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.io.Reader;
import java.net.URI;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Properties;

/** What the gateway stands on, as the settings choose it. */
public record Backends(Settings settings, Vertx vertx) {
    public EventLog log() throws IOException, InterruptedException {
        String choice = settings.get(Key.LOG);
        if (!choice.equals("jetstream") && !settings.streams().isEmpty()) {
            throw new BadSetting(Key.LOG, "must be jetstream for wadi.streams.* to apply");
        }
        return switch (choice) {
            case "memory" -> new MemoryLog(Long.MAX_VALUE, settings.get(Key.MEMORY_SIZE));
            case "redis" ->
                RedisLog.open(
                        vertx,
                        new RedisLog.Config(
                                redisAddress(Key.LOG),
                                settings.get(Key.ENVIRONMENT),
                                settings.get(Key.REDIS_RETENTION),
                                settings.get(Key.REDIS_ALLOW_LOSS)));
            case "kafka" -> kafka(Map.of("bootstrap.servers", settings.get(Key.KAFKA_SERVERS)), false);
            case "eventhubs" -> kafka(eventHubs(), true);
            default -> jetStream();
        };
    }

    private EventLog kafka(Map<String, String> endpoint, boolean eventHubs) throws IOException, InterruptedException {
        Map<String, String> properties = new HashMap<>(endpoint);
        Optional<Path> file = settings.file(Key.KAFKA_CONFIG);
        if (file.isPresent()) {
            Properties more = new Properties();
            try (Reader text = Files.newBufferedReader(file.get())) {
                more.load(text);
            }
            more.forEach((name, value) -> properties.put(name.toString(), value.toString()));
        }
        String environment = settings.get(Key.ENVIRONMENT);
        return KafkaLog.open(new KafkaLog.Config(
                properties,
                environment,
                settings.get(Key.KAFKA_TOPIC).orElse("wadi-" + environment),
                settings.get(Key.KAFKA_REPLICAS).orElse(0),
                eventHubs));
    }

    private Map<String, String> eventHubs() {
        String connection = settings.get(Key.EVENTHUBS_CONNECTION)
                .orElseThrow(
                        () -> new BadSetting(Key.EVENTHUBS_CONNECTION, "is needed with " + Key.LOG + "=eventhubs"));
        try {
            return EventHubs.properties(connection);
        } catch (IllegalArgumentException e) {
            throw new BadSetting(Key.EVENTHUBS_CONNECTION, String.valueOf(e.getMessage()));
        }
    }

    private EventLog jetStream() throws IOException, InterruptedException {
        String environment = settings.get(Key.ENVIRONMENT);
        JetStreamLog log = JetStreamLog.open(new JetStreamLog.Config(
                natsAddress(),
                environment,
                settings.get(Key.NATS_STREAM).orElse(JetStreamLog.defaultStream(environment)),
                settings.get(Key.NATS_REPLICAS).orElse(0),
                "wadi-" + settings.node()));
        try {
            return Startup.connect("Check the log's servers.", () -> {
                log.declare(settings.streams().stream().map(Backends::further).toList());
                return log;
            });
        } catch (IOException | InterruptedException | RuntimeException e) {
            log.close();
            throw e;
        }
    }

    private static FurtherStream further(StreamSettings stream) {
        return new FurtherStream(
                stream.name(),
                FurtherStream.Retention.valueOf(stream.retention().toUpperCase(Locale.ROOT)),
                stream.subjects(),
                stream.sources().stream()
                        .map(source -> source.split(":", 2))
                        .map(parts -> new FurtherStream.Source(parts[0], parts.length > 1 ? parts[1] : null))
                        .toList(),
                stream.maxAge().orElse(null),
                stream.maxEvents().orElse(-1),
                stream.maxSize().orElse(-1L));
    }

    public NatsAddress natsAddress() {
        if (settings.get(Key.NATS_PASSWORD).isPresent()
                && settings.get(Key.NATS_USER).isEmpty()) {
            throw new BadSetting(Key.NATS_USER, "is needed with " + Key.NATS_PASSWORD);
        }
        return new NatsAddress(
                settings.get(Key.NATS_URL).stream().map(URI::toString).toList(),
                settings.file(Key.NATS_CREDENTIALS).orElse(null),
                settings.get(Key.NATS_USER).orElse(null),
                settings.get(Key.NATS_PASSWORD).orElse(null),
                settings.get(Key.NATS_TOKEN).orElse(null),
                new Tls(settings).client(vertx, Key.NATS_TLS_CA, Key.NATS_TLS_CERT, Key.NATS_TLS_KEY));
    }

    /** @param chooser the setting that asks for Redis */
    RedisAddress redisAddress(Key<?> chooser) {
        URI url = settings.get(Key.REDIS_URL)
                .orElseThrow(() -> new BadSetting(Key.REDIS_URL, "is needed with " + chooser + "=redis"));
        if ((url.getHost() == null && url.getRawAuthority().contains("@"))
                || !url.getRawPath().matches("/?|/\\d{1,4}")) {
            throw new BadSetting(
                    Key.REDIS_URL, "is not like redis://host:6379/0. Put a password in " + Key.REDIS_PASSWORD);
        }
        Tls tls = new Tls(settings);
        RedisAddress address = new RedisAddress(
                url,
                settings.get(Key.REDIS_USER).orElse(null),
                settings.get(Key.REDIS_PASSWORD).orElse(null),
                tls.trust(Key.REDIS_TLS_CA),
                tls.identity(Key.REDIS_TLS_CERT, Key.REDIS_TLS_KEY));
        if (tls.client(vertx, Key.REDIS_TLS_CA, Key.REDIS_TLS_CERT, Key.REDIS_TLS_KEY) != null && !address.isTls()) {
            throw new BadSetting(Key.REDIS_URL, "must start with rediss:// for the wadi.redis.tls files to be used");
        }
        return address;
    }

    Authenticator authenticator() throws IOException {
        Optional<URI> keys = settings.get(Key.JWKS_URL);
        if (keys.isEmpty() && settings.get(Key.AUTH_SECRET).isEmpty()) {
            throw new BadSetting(
                    Key.AUTH_SECRET,
                    "is not set, so no token could be checked. Set it to 32 random bytes or more, or set "
                            + Key.JWKS_URL + "; 'bin/wadi dev' makes a key by itself");
        }
        return new Authenticator(settings.get(Key.AUTH_SECRET), keys.isEmpty() ? null : jwtVerifier(keys.get()));
    }

    private JwtVerifier jwtVerifier(URI keys) throws IOException {
        return new JwtVerifier(
                keys.toURL(),
                neededForJwts(Key.JWT_ISSUER),
                neededForJwts(Key.JWT_AUDIENCE),
                new JwtVerifier.Claims(
                        settings.get(Key.CLAIM_TENANT),
                        settings.get(Key.CLAIM_USER),
                        settings.get(Key.CLAIM_PROJECT),
                        settings.get(Key.CLAIM_IDENTITY),
                        settings.get(Key.CLAIM_SCOPE),
                        settings.get(Key.CLAIM_TYPES),
                        settings.get(Key.CLAIM_RESOURCES)));
    }

    private String neededForJwts(Key<Optional<String>> key) {
        return settings.get(key).orElseThrow(() -> new BadSetting(key, "is needed with " + Key.JWKS_URL));
    }
}
