package dev.wadi.bench;

import static dev.wadi.testing.Programs.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wadi.auth.Caller;
import dev.wadi.event.Event;
import dev.wadi.event.EventParser;
import dev.wadi.event.Json;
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
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Redis;
import io.vertx.redis.client.RedisConnection;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.Stream;
import org.apache.kafka.clients.consumer.KafkaConsumer;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.serialization.ByteArrayDeserializer;
import org.apache.kafka.common.serialization.ByteArraySerializer;

/**
 * Batch publishing and replay through a back end, beside its bare Java client on the same server with the same bytes.
 * Takes {@code redis} or {@code kafka}. Replay has two baselines: the client alone, and the client with Jackson, since
 * Wadi's reader gives parsed events.
 */
public final class LogBench {
    private static final int BATCH = 1000;
    private static final int BATCHES = 50;
    private static final int IN_FLIGHT = 4;
    private static final int WARM_UP_ROUNDS = 6;
    private static final int ROUNDS = 7;
    private static final String ENVIRONMENT = "bench";
    private static final byte[] EVENT =
            ("{\"type\":\"order.placed\",\"source\":\"/shop\",\"resourceid\":\"r\",\"data\":\"" + "x".repeat(200)
                            + "\"}")
                    .getBytes(UTF_8);

    private interface Bare {
        CompletableFuture<?> publish(List<Outgoing> batch);

        /** Reads the events that it has not read yet, or the same ones again. */
        void replay(int count, Consumer<byte[]> reader, boolean again);
    }

    private LogBench() {}

    public static void main(String[] args) throws Exception {
        if (args[0].equals("redis")) {
            Vertx vertx = Vertx.vertx();
            try (RedisServer redis = new RedisServer("appendonly yes\nauto-aof-rewrite-percentage 0");
                    EventLog log = RedisLog.open(
                            vertx, new RedisLog.Config(redis.address(), ENVIRONMENT, Duration.ofDays(1), false))) {
                compare(
                        log,
                        new BareRedis(Redis.createClient(
                                vertx, redis.address().options().setMaxWaitingHandlers(1 << 16))));
            }
        } else {
            try (KafkaBroker broker = new KafkaBroker();
                    EventLog log = KafkaLog.open(new KafkaLog.Config(
                            Map.of("bootstrap.servers", broker.servers()), ENVIRONMENT, "wadi", 0, false))) {
                compare(log, new BareKafka(broker));
            }
        }
        System.exit(0);
    }

    private static void compare(EventLog log, Bare bare) {
        Map<String, double[]> rates = new LinkedHashMap<>();
        for (int round = -WARM_UP_ROUNDS; round < ROUNDS; round++) {
            List<List<Outgoing>> batches = Stream.generate(
                            () -> Stream.generate(LogBench::event).limit(BATCH).toList())
                    .limit(BATCHES)
                    .toList();
            long before = log.reader().bounds().last();
            Map<String, Runnable> runs = new LinkedHashMap<>();
            runs.put("publish, bare", () -> publish(batches, bare::publish));
            runs.put("publish, Wadi", () -> publish(batches, log.writer()::append));
            runs.put("replay, bare", () -> bare.replay(BATCH * BATCHES, json -> {}, false));
            runs.put(
                    "replay, bare with Jackson",
                    () -> bare.replay(BATCH * BATCHES, json -> unchecked(() -> Json.MAPPER.readTree(json)), true));
            runs.put("replay, Wadi", () -> replay(log.reader(), before));
            for (var run : runs.entrySet()) {
                long start = System.nanoTime();
                run.getValue().run();
                rates.computeIfAbsent(run.getKey(), name -> new double[ROUNDS])[Math.max(0, round)] =
                        BATCH * BATCHES * 1e9 / (double) (System.nanoTime() - start);
            }
        }
        rates.forEach((name, values) -> {
            Arrays.sort(values);
            System.out.printf(
                    "%-26s %,10.0f events/s (median of %d; %,.0f to %,.0f)%n",
                    name, values[ROUNDS / 2], ROUNDS, values[0], values[ROUNDS - 1]);
        });
    }

    private static Outgoing event() {
        Event event = EventParser.ACCEPTED.shortForm(EVENT).list().get(0);
        return new Outgoing(Caller.trusted("acme", null, null).stamp(event), new Subjects(ENVIRONMENT), null);
    }

    private static void publish(List<List<Outgoing>> batches, Function<List<Outgoing>, CompletableFuture<?>> writer) {
        Deque<CompletableFuture<?>> sent = new ArrayDeque<>();
        for (List<Outgoing> batch : batches) {
            if (sent.size() == IN_FLIGHT) {
                sent.remove().join();
            }
            sent.add(writer.apply(batch));
        }
        sent.forEach(CompletableFuture::join);
    }

    private static void replay(EventReader reader, long after) {
        Bounds bounds = reader.bounds();
        int count = 0;
        for (long through = after; through < bounds.last(); ) {
            Page page = reader.read(new Query(
                    new Query.Slice("acme", null, null),
                    bounds.epoch(),
                    through + 1,
                    bounds.last(),
                    BATCH,
                    1 << 20,
                    "replay-bench"));
            count += page.entries().size();
            through = page.through();
        }
        if (count != BATCH * BATCHES) {
            throw new IllegalStateException("Replayed " + count + " events");
        }
    }

    private static final class BareRedis implements Bare {
        private final RedisConnection connection;
        private String start = "0";
        private String last = "0";

        BareRedis(Redis client) {
            connection =
                    client.connect().toCompletionStage().toCompletableFuture().join();
        }

        @Override
        public CompletableFuture<?> publish(List<Outgoing> batch) {
            return connection
                    .batch(batch.stream()
                            .map(event -> Request.cmd(Command.XADD)
                                    .arg("bare")
                                    .arg("*")
                                    .arg("event")
                                    .arg(event.json()))
                            .toList())
                    .toCompletionStage()
                    .toCompletableFuture();
        }

        @Override
        public void replay(int count, Consumer<byte[]> reader, boolean again) {
            start = again ? start : last;
            last = start;
            for (int read = 0; read < count; read += BATCH) {
                Request range = Request.cmd(Command.XRANGE)
                        .arg("bare")
                        .arg("(" + last)
                        .arg("+")
                        .arg("COUNT")
                        .arg(BATCH);
                Response page = connection
                        .send(range)
                        .toCompletionStage()
                        .toCompletableFuture()
                        .join();
                page.forEach(entry -> reader.accept(entry.get(1).get(1).toBytes()));
                last = page.get(BATCH - 1).get(0).toString();
            }
        }
    }

    /** With the settings that Wadi gives its own clients. */
    private static final class BareKafka implements Bare {
        private final TopicPartition partition = new TopicPartition("bare", 0);
        private final KafkaProducer<byte[], byte[]> producer;
        private final KafkaConsumer<byte[], byte[]> consumer;
        private long end;

        BareKafka(KafkaBroker broker) {
            broker.create(partition.topic(), 1, Map.of());
            producer = new KafkaProducer<>(
                    Map.<String, Object>of(
                            "bootstrap.servers", broker.servers(), "acks", "all", "linger.ms", 1, "batch.size", 262144),
                    new ByteArraySerializer(),
                    new ByteArraySerializer());
            consumer = new KafkaConsumer<>(
                    Map.<String, Object>of(
                            "bootstrap.servers",
                            broker.servers(),
                            "max.poll.records",
                            BATCH,
                            "fetch.max.wait.ms",
                            5,
                            "receive.buffer.bytes",
                            -1),
                    new ByteArrayDeserializer(),
                    new ByteArrayDeserializer());
            consumer.assign(List.of(partition));
        }

        @Override
        public CompletableFuture<?> publish(List<Outgoing> batch) {
            CompletableFuture<Void> done = new CompletableFuture<>();
            AtomicInteger left = new AtomicInteger(batch.size());
            batch.forEach(event -> {
                var unused = producer.send(
                        new ProducerRecord<>(partition.topic(), 0, null, event.json()), (stored, failure) -> {
                            if (failure != null) {
                                done.completeExceptionally(failure);
                            } else if (left.decrementAndGet() == 0) {
                                done.complete(null);
                            }
                        });
            });
            return done;
        }

        @Override
        public void replay(int count, Consumer<byte[]> reader, boolean again) {
            end += again ? 0 : count;
            consumer.seek(partition, end - count);
            for (int read = 0; read < count; ) {
                var records = consumer.poll(Duration.ofSeconds(1));
                records.forEach(record -> reader.accept(record.value()));
                read += records.count();
            }
        }
    }
}
