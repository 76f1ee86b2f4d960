package dev.wadi.log.redis;

import dev.wadi.event.Rejection;
import dev.wadi.log.Consumers;
import dev.wadi.log.EntryDecoder;
import dev.wadi.log.EventLog;
import dev.wadi.log.EventReader;
import dev.wadi.log.EventWriter;
import dev.wadi.log.Startup;
import dev.wadi.log.Subjects;
import dev.wadi.redis.RedisAddress;
import io.vertx.core.Vertx;
import java.io.IOException;
import java.time.Duration;
import java.util.List;
import java.util.stream.Stream;

/** The log as one Redis stream. Writers, readers and consumers each have a connection, and so do not queue together. */
public final class RedisLog implements EventLog {
    private static final long TRIM_MILLIS = 1000;

    /** @param allowLoss accepts a server that evicts keys or does not persist them */
    public record Config(RedisAddress address, String environment, Duration retention, boolean allowLoss) {}

    private final Vertx vertx;
    private final List<Link> links;
    private final RedisWriter writer;
    private final RedisReader reader;
    private final RedisConsumers consumers;
    private final long trimmer;

    @SuppressWarnings("FutureReturnValueIgnored") // A trim that fails is made up for by the next.
    private RedisLog(Vertx vertx, Link link, Config config) {
        Subjects subjects = new Subjects(config.environment());
        this.vertx = vertx;
        this.links = List.of(link, link.another(), link.another());
        this.reader = new RedisReader(link, subjects, new EntryDecoder(subjects));
        this.writer = new RedisWriter(links.get(1));
        this.consumers = new RedisConsumers(links.get(2), reader);
        this.trimmer = vertx.setPeriodic(
                TRIM_MILLIS,
                id -> link.send(link.script("trim")
                        .arg(config.retention().toMillis())
                        .arg(EventWriter.DUPLICATE_WINDOW.toMillis())));
    }

    /** Connects, waiting out a server that is still starting, and refuses one that would not keep the log. */
    public static RedisLog open(Vertx vertx, Config config) throws IOException, InterruptedException {
        Link link = new Link(vertx, config.address(), "wadi:{" + config.environment() + "}:");
        try {
            ServerInfo server = Startup.connect("Check wadi.redis.url.", () -> ask(link));
            if (server.obstacle() != null) {
                throw new IOException(server.obstacle());
            }
            if (!server.risks().isEmpty() && !config.allowLoss()) {
                throw new IOException("Redis at " + config.address() + " would not keep the log: "
                        + String.join(", and ", server.risks())
                        + ". If that is intended, set wadi.redis.allow-loss=true.");
            }
            return new RedisLog(vertx, link, config);
        } catch (IOException | InterruptedException | RuntimeException e) {
            link.close();
            throw e;
        }
    }

    private static ServerInfo ask(Link link) throws IOException {
        try {
            return ServerInfo.ask(link);
        } catch (Rejection e) {
            if (Stream.of("WRONGPASS", "NOAUTH", "NOPERM").anyMatch(e.getMessage()::contains)) {
                throw new IOException(e.getMessage() + " Check wadi.redis.user and wadi.redis.password.");
            }
            throw e;
        }
    }

    @Override
    public EventWriter writer() {
        return writer;
    }

    @Override
    public EventReader reader() {
        return reader;
    }

    @Override
    public Consumers consumers() {
        return consumers;
    }

    @Override
    public String name() {
        return "redis-streams";
    }

    @Override
    public Health health() {
        try {
            ServerInfo server = ServerInfo.ask(reader.link());
            String obstacle = server.obstacle();
            if (obstacle != null) {
                return new Health(false, obstacle);
            }
            List<String> risks = server.risks();
            return new Health(true, "Redis answers" + (risks.isEmpty() ? "" : ", but " + String.join(", and ", risks)));
        } catch (Rejection e) {
            return new Health(false, e.getMessage());
        }
    }

    @Override
    public void close() {
        vertx.cancelTimer(trimmer);
        links.forEach(Link::close);
    }
}
