package dev.wadi.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wadi.auth.Caller;
import dev.wadi.bench.Result.By;
import dev.wadi.event.Event;
import dev.wadi.event.EventParser;
import dev.wadi.log.Bounds;
import dev.wadi.log.EventLog;
import dev.wadi.log.EventReader;
import dev.wadi.log.Outgoing;
import dev.wadi.log.Page;
import dev.wadi.log.Query;
import dev.wadi.log.Subjects;
import dev.wadi.log.kafka.KafkaLog;
import dev.wadi.log.redis.RedisLog;
import dev.wadi.testing.KafkaBroker;
import dev.wadi.testing.RedisServer;
import io.vertx.core.Vertx;
import io.vertx.redis.client.Redis;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;

/** Batch publishing and replay through a back end, beside its bare Java client on the same server with the same bytes. */
final class LogRows {
    private static final int IN_FLIGHT = 4;
    private static final int ROUNDS = 15;
    private static final int REDIS_WARM_UPS = 6;

    /** The broker is a JVM too, and both it and the clients are still compiling after a million events. */
    private static final int KAFKA_WARM_UPS = 30;

    private static final String ENVIRONMENT = "bench";

    interface Bare {
        CompletableFuture<?> publish(List<Outgoing> batch);

        /** Reads the events that it has not read yet. */
        void replay(int count, Consumer<byte[]> reader);
    }

    private final byte[] json;
    private final int batchSize;
    private final int events;
    private List<List<Outgoing>> batches;
    private long before;

    /** Nothing is deleted between rounds, and Redis holds it all in memory. */
    private LogRows(Setup setup) {
        json = ("{\"type\":\"order.placed\",\"source\":\"/shop\",\"resourceid\":\"r\",\"data\":\""
                        + "x".repeat(setup.size()) + "\"}")
                .getBytes(UTF_8);
        batchSize = setup.atMost(1000, 2 << 20);
        events = setup.atMost(50_000, 40 << 20) / batchSize * batchSize;
    }

    static List<Row> rows() {
        return List.of(
                new Row(
                        "redis",
                        "logs",
                        Row.Varies.BY_SIZE,
                        "Publishing and replay with wadi.log=redis",
                        (rig, setup) -> new LogRows(setup).redis()),
                new Row(
                        "kafka",
                        "logs",
                        Row.Varies.BY_SIZE,
                        "Publishing and replay with wadi.log=kafka",
                        (rig, setup) -> new LogRows(setup).kafka()));
    }

    private List<Result> redis() throws Exception {
        Vertx vertx = Vertx.vertx();
        try (RedisServer redis = new RedisServer("appendonly yes\nauto-aof-rewrite-percentage 0");
                EventLog log = RedisLog.open(
                        vertx, new RedisLog.Config(redis.address(), ENVIRONMENT, Duration.ofDays(1), false))) {
            Redis client = Redis.createClient(vertx, redis.address().options().setMaxWaitingHandlers(1 << 16));
            return compare(log, new BareRedis(client, batchSize), redis.pid(), REDIS_WARM_UPS);
        } finally {
            vertx.close().toCompletionStage().toCompletableFuture().join();
        }
    }

    private List<Result> kafka() throws Exception {
        try (KafkaBroker broker = new KafkaBroker();
                EventLog log = KafkaLog.open(new KafkaLog.Config(
                        Map.of("bootstrap.servers", broker.servers()), ENVIRONMENT, "wadi", 0, false));
                BareKafka bare = new BareKafka(broker, batchSize)) {
            return compare(log, bare, broker.pid(), KAFKA_WARM_UPS);
        }
    }

    private List<Result> compare(EventLog log, Bare bare, long server, int warmUps) throws Exception {
        Bench.say("  server: pid %d; clients: pid %d", server, Meter.SELF);
        Meter meter = Meter.inProcess(List.of(server));
        List<Figures> sides = Rounds.inTurns(
                warmUps,
                ROUNDS,
                List.of(
                        () -> {
                            prepare(log);
                            return meter.time(events, () -> publish(bare::publish));
                        },
                        () -> meter.time(events, () -> publish(log.writer()::append)),
                        () -> meter.time(events, () -> bare.replay(events, bytes -> {})),
                        () -> meter.time(events, () -> replay(log.reader()))));
        String publish = "%,d events in batches of %,d".formatted(events, batchSize);
        String replay = "Replay of %,d events".formatted(events);
        return List.of(
                By.EVENTS.compare(publish, sides.get(1), "Bare client", sides.get(0), Target.atLeast(0.5)),
                By.EVENTS.compare(replay, sides.get(3), "Bare client", sides.get(2), Target.atLeast(0.5)));
    }

    private void prepare(EventLog log) {
        batches = Stream.generate(
                        () -> Stream.generate(this::event).limit(batchSize).toList())
                .limit(events / batchSize)
                .toList();
        before = log.reader().bounds().last();
    }

    private Outgoing event() {
        Event event = EventParser.ACCEPTED.shortForm(json).list().get(0);
        return new Outgoing(Caller.trusted("acme", null, null).stamp(event), new Subjects(ENVIRONMENT), null);
    }

    private void publish(Function<List<Outgoing>, CompletableFuture<?>> writer) {
        Unanswered unanswered = new Unanswered(IN_FLIGHT);
        batches.forEach(batch -> unanswered.add(writer.apply(batch)));
        unanswered.awaitAll();
    }

    private void replay(EventReader reader) {
        Bounds bounds = reader.bounds();
        int count = 0;
        for (long through = before; through < bounds.last(); ) {
            Page page = reader.read(new Query(
                    new Query.Slice("acme", null, null),
                    bounds.epoch(),
                    through + 1,
                    bounds.last(),
                    batchSize,
                    1 << 20,
                    "replay-bench"));
            count += page.entries().size();
            through = page.through();
        }
        if (count != events) {
            throw new IllegalStateException("Replayed " + count + " events");
        }
    }
}
