package dev.wadi.log.kafka;

import java.time.Duration;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.TopicDescription;
import org.apache.kafka.common.Uuid;
import org.apache.kafka.common.config.ConfigResource;
import org.apache.kafka.common.errors.TopicExistsException;
import org.apache.kafka.common.errors.UnknownTopicOrPartitionException;
import org.slf4j.LoggerFactory;

/** Creates topics and checks that they can keep the log's promises. */
final class Catalog implements AutoCloseable {
    static final Map<String, String> LOG = Map.of(
            "cleanup.policy", "delete",
            "retention.ms", Long.toString(Duration.ofDays(7).toMillis()),
            "segment.ms", Long.toString(Duration.ofDays(1).toMillis()));

    /** Short segments, because a node reads at its start all that is not compacted yet. */
    static final Map<String, String> STATE = Map.of(
            "cleanup.policy", "compact",
            "min.compaction.lag.ms", "60000",
            "segment.ms", "600000",
            "segment.bytes", Integer.toString(16 << 20));

    private static final int USUAL_REPLICAS = 3;

    private final Admin admin;
    private final int replicas;

    /** @param replicas 0 for three, or as many as there are brokers */
    Catalog(Admin admin, int replicas) {
        this.admin = admin;
        this.replicas = replicas;
    }

    /** The topic's id, which a topic of the same name never has again. One that is missing is created. */
    String identify(String topic, Map<String, String> settings) {
        TopicDescription found = Clients.ask(() -> {
            long deadline = System.nanoTime() + Clients.PATIENCE.toNanos();
            while (true) {
                try {
                    return Clients.await(Objects.requireNonNull(admin.describeTopics(List.of(topic))
                            .topicNameValues()
                            .get(topic)));
                } catch (UnknownTopicOrPartitionException e) {
                    if (deadline - System.nanoTime() < 0) {
                        throw e;
                    }
                    create(topic, settings);
                }
            }
        });
        Topic.requireOnePartition(topic, found.partitions().size());
        if (found.topicId().equals(Uuid.ZERO_UUID)) {
            throw Clients.refusal("The broker gives its topics no ids. Wadi needs Kafka 2.8 or later.");
        }
        return HexFormat.of().toHexDigits(found.topicId().getLeastSignificantBits());
    }

    private void create(String topic, Map<String, String> settings) {
        int copies = replicas > 0
                ? replicas
                : Math.min(
                        USUAL_REPLICAS,
                        Clients.await(admin.describeCluster().nodes()).size());
        Map<String, String> all = new HashMap<>(settings);
        all.put("max.message.bytes", Integer.toString(Clients.MAX_RECORD_BYTES));
        all.put("min.insync.replicas", copies >= USUAL_REPLICAS ? "2" : "1");
        all.put("unclean.leader.election.enable", "false");
        try {
            Clients.await(admin.createTopics(List.of(new NewTopic(topic, 1, (short) copies).configs(all)))
                    .all());
        } catch (TopicExistsException e) {
            LoggerFactory.getLogger(Catalog.class).debug("{} was created meanwhile", topic);
        }
    }

    /** Refuses a topic that is cleaned up in the wrong way, and gives the size of its largest record. */
    int check(String topic, Map<String, String> settings) {
        ConfigResource resource = new ConfigResource(ConfigResource.Type.TOPIC, topic);
        var actual = Clients.ask(() -> Clients.await(Objects.requireNonNull(
                admin.describeConfigs(List.of(resource)).values().get(resource))));
        String policy = settings.get("cleanup.policy");
        if (!actual.get("cleanup.policy").value().equals(policy)) {
            throw Clients.refusal("The topic " + topic + " would lose records. Give it cleanup.policy=" + policy + ".");
        }
        return Integer.parseInt(actual.get("max.message.bytes").value());
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
    }
}
