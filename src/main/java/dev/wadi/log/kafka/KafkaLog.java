package dev.wadi.log.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wadi.event.Rejection;
import dev.wadi.log.Consumers;
import dev.wadi.log.EventLog;
import dev.wadi.log.EventReader;
import dev.wadi.log.EventWriter;
import dev.wadi.log.Startup;
import dev.wadi.log.Subjects;
import java.io.IOException;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.common.KafkaException;
import org.slf4j.LoggerFactory;

/** The log on Kafka, or on a service that speaks its protocol. */
public final class KafkaLog implements EventLog {
    private static final int MAX_EVENT_BYTES = 1 << 20;

    /** What a record adds to an event at most, and what a dead letter does. */
    private static final int RECORD_BYTES = 4 << 10;

    private static final int LETTER_BYTES = 16 << 10;
    private static final String STATE = ".state";
    private static final String EPOCH = "epoch";
    private static final String PROBE = "probe";

    /**
     * @param properties for Kafka's clients, {@code bootstrap.servers} among them
     * @param replicas of topics that have to be created; 0 for three, or as many as there are brokers
     * @param eventHubs whether to do without the admin API: the topics must exist, and their ids are unknown
     */
    public record Config(
            Map<String, String> properties, String environment, String topic, int replicas, boolean eventHubs) {
        /** Without the properties, which hold credentials. */
        @Override
        public String toString() {
            return topic;
        }
    }

    private final Deque<AutoCloseable> parts = new ArrayDeque<>();
    private final String name;
    private final Topic topic;
    private final Ledger ledger;
    private final KafkaWriter writer;
    private final KafkaReader reader;
    private final KafkaConsumers consumers;

    private KafkaLog(Config config) {
        try {
            Clients clients = new Clients(config.properties());
            KafkaProducer<byte[], byte[]> producer = clients.producer();
            parts.push(() -> producer.close(Duration.ofSeconds(1)));
            String log = config.topic();
            int maxEventBytes;
            if (config.eventHubs()) {
                name = "azure-event-hubs";
                ledger = own(new Ledger(existing(clients, log + STATE, () -> ""), producer));
                topic = existing(clients, log, this::recordedEpoch);
                maxEventBytes = EventHubs.MAX_REQUEST_BYTES - LETTER_BYTES;
            } else {
                name = "kafka";
                Catalog catalog = own(new Catalog(clients.admin(), config.replicas()));
                topic = own(new Topic(clients, log, () -> catalog.identify(log, Catalog.LOG)));
                Topic state = own(new Topic(clients, log + STATE, () -> catalog.identify(log + STATE, Catalog.STATE)));
                maxEventBytes = Math.min(
                        catalog.check(log, Catalog.LOG) - RECORD_BYTES,
                        catalog.check(log + STATE, Catalog.STATE) - LETTER_BYTES);
                ledger = own(new Ledger(state, producer));
            }
            writer = own(new KafkaWriter(topic, producer, Math.min(MAX_EVENT_BYTES, maxEventBytes)));
            reader = own(new KafkaReader(topic, new Subjects(config.environment())));
            consumers = own(new KafkaConsumers(topic, ledger, reader));
            writer.catchUp();
            // A producer whose sign-in is refused while it asks for its id never asks again, and so never sends.
            // A write shows that this one has its id.
            ledger.put(PROBE, null);
            ledger.current();
        } catch (RuntimeException e) {
            close();
            throw e;
        }
    }

    /** Connects and provisions the topics, waiting out a broker that is still starting. */
    public static KafkaLog open(Config config) throws IOException, InterruptedException {
        String address = config.eventHubs() ? "wadi.eventhubs.connection-string" : "wadi.kafka.servers";
        String cure = "Check " + address + " and wadi.kafka.config.";
        return Startup.connect(cure, () -> {
            try {
                return new KafkaLog(config);
            } catch (KafkaException e) {
                throw new IOException(Clients.unavailable(e).getMessage() + ". " + cure);
            } catch (Rejection e) {
                if (Clients.isRefusal(e)) {
                    throw new IOException(e.getMessage());
                }
                throw e;
            }
        });
    }

    private Topic existing(Clients clients, String hub, Supplier<String> epochs) {
        Topic found = own(new Topic(clients, hub, epochs));
        long partitions = found.partitions();
        if (partitions == 0) {
            throw Clients.refusal(
                    "There is no event hub " + hub + ". Create it with one partition and the cleanup policy "
                            + (hub.endsWith(STATE) ? "Compact." : "Delete."));
        }
        Topic.requireOnePartition(hub, (int) partitions);
        return found;
    }

    /** Without topic ids, the epoch is made up once and lasts as long as the ledger. */
    private String recordedEpoch() {
        if (ledger.get(EPOCH) == null) {
            ledger.putFirst(EPOCH, UUID.randomUUID().toString().substring(24).getBytes(UTF_8));
        }
        Ledger.Value epoch = ledger.get(EPOCH);
        if (epoch == null) {
            throw Clients.unavailable("the event hubs are being replaced");
        }
        return new String(epoch.bytes, UTF_8);
    }

    private <T extends AutoCloseable> T own(T part) {
        parts.push(part);
        return part;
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
        return name;
    }

    @Override
    public Health health() {
        Supplier<Health> probe = () -> {
            try {
                topic.epoch(Duration.ZERO);
                writer.catchUp();
                ledger.current();
                return new Health(true, "The topics answer, and this node has read them to their ends");
            } catch (Rejection e) {
                return new Health(false, e.getMessage());
            }
        };
        return CompletableFuture.supplyAsync(probe, task -> new Thread(task, "wadi-kafka-health").start())
                .completeOnTimeout(new Health(false, "The topics do not answer in time"), 4500, TimeUnit.MILLISECONDS)
                .join();
    }

    @Override
    public void close() {
        for (AutoCloseable part = parts.poll(); part != null; part = parts.poll()) {
            try {
                part.close();
            } catch (Exception e) {
                LoggerFactory.getLogger(KafkaLog.class).warn("A Kafka client did not stop cleanly: {}", e.toString());
            }
        }
    }
}
