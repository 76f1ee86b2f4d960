package dev.wadi.testing;

import static dev.wadi.testing.Programs.eventually;
import static dev.wadi.testing.Programs.unchecked;
import static org.assertj.core.api.Assertions.assertThat;

import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.kafka.clients.admin.Admin;
import org.apache.kafka.clients.admin.NewTopic;
import org.apache.kafka.clients.admin.RecordsToDelete;
import org.apache.kafka.common.TopicPartition;
import org.apache.kafka.common.Uuid;

/**
 * A real Kafka broker in a process of its own, from the tests' class path. Beside its plain port it has one that is set
 * up as Event Hubs' is: TLS, and SASL PLAIN with a connection string for the password.
 */
public final class KafkaBroker implements AutoCloseable {
    private static final String STORE_PASSWORD = "for-tests";
    private static KafkaBroker shared;

    private final Path folder = Programs.scratch("kafka");
    private final int port = Programs.freePort();
    private final int securePort = Programs.freePort();
    private final List<String> jvmOptions;
    private final Admin admin;
    private Process process;

    public KafkaBroker(String... jvmOptions) {
        this.jvmOptions = List.of(jvmOptions);
        Path keys = folder.resolve("keys.p12");
        List<String> keytool = new ArrayList<>(List.of(tool("keytool"), "-keystore", keys.toString()));
        keytool.addAll(
                List.of(("-genkeypair -keyalg EC -dname CN=broker -ext san=ip:127.0.0.1 -storepass " + STORE_PASSWORD)
                        .split(" ")));
        Programs.run(keytool.toArray(String[]::new));
        write(
                "client.properties",
                trust().entrySet().stream().map(setting -> setting + "\n").collect(Collectors.joining()));
        write("data/meta.properties", "version=1\nnode.id=1\ncluster.id=" + Uuid.randomUuid() + "\n");
        write("server.properties", """
                process.roles=broker,controller
                node.id=1
                controller.quorum.voters=1@127.0.0.1:%3$d
                controller.listener.names=CONTROLLER
                listeners=PLAINTEXT://127.0.0.1:%1$d,SASL_SSL://127.0.0.1:%2$d,CONTROLLER://127.0.0.1:%3$d
                listener.security.protocol.map=PLAINTEXT:PLAINTEXT,SASL_SSL:SASL_SSL,CONTROLLER:PLAINTEXT
                sasl.enabled.mechanisms=PLAIN
                listener.name.sasl_ssl.plain.sasl.jaas.config=org.apache.kafka.common.security.plain.PlainLoginModule \
                required "user_$ConnectionString"="%4$s";
                ssl.keystore.location=%5$s
                ssl.keystore.password=%6$s
                log.dirs=%7$s
                auto.create.topics.enable=false
                broker.heartbeat.interval.ms=200
                broker.session.timeout.ms=3000
                log.cleaner.dedupe.buffer.size=4000000
                log.index.size.max.bytes=262144
                """.formatted(
                        port,
                        securePort,
                        Programs.freePort(),
                        connectionString(),
                        keys,
                        STORE_PASSWORD,
                        folder.resolve("data")));
        admin = Admin.create(Map.of("bootstrap.servers", servers(), "reconnect.backoff.max.ms", "200"));
        start();
    }

    /** Tests keep apart by environment. One that kills it starts it again. */
    public static synchronized KafkaBroker shared() {
        if (shared == null) {
            shared = new KafkaBroker("-XX:TieredStopAtLevel=1");
            Runtime.getRuntime().addShutdownHook(new Thread(shared::close));
        }
        return shared;
    }

    private static String tool(String name) {
        return Path.of(System.getProperty("java.home"), "bin", name).toString();
    }

    private void write(String file, String text) {
        unchecked(() -> Files.createDirectories(folder.resolve(file).getParent()));
        unchecked(() -> Files.writeString(folder.resolve(file), text));
    }

    public long pid() {
        return process.pid();
    }

    public String servers() {
        return "127.0.0.1:" + port;
    }

    public String connectionString() {
        return "Endpoint=sb://127.0.0.1:" + securePort + "/;SharedAccessKeyName=wadi;SharedAccessKey=a+key/for/tests=";
    }

    /** Client properties that trust the secure port's certificate. */
    public Path trustFile() {
        return folder.resolve("client.properties");
    }

    /** What {@link #trustFile} holds. */
    public Map<String, String> trust() {
        return Map.of(
                "ssl.truststore.location",
                folder.resolve("keys.p12").toString(),
                "ssl.truststore.password",
                STORE_PASSWORD);
    }

    public Admin admin() {
        return admin;
    }

    public void create(String topic, int partitions, Map<String, String> settings) {
        unchecked(() -> admin.createTopics(List.of(new NewTopic(topic, partitions, (short) 1).configs(settings)))
                .all()
                .get());
        eventually().until(() -> admin.listTopics().names().get().contains(topic));
    }

    public void delete(String... topics) {
        unchecked(() -> admin.deleteTopics(List.of(topics)).all().get());
    }

    /** As retention does. */
    public void expireThrough(String topic, long offset) {
        unchecked(() -> admin.deleteRecords(Map.of(new TopicPartition(topic, 0), RecordsToDelete.beforeOffset(offset)))
                .all()
                .get());
    }

    /** Again after a kill, with the same ports and data. */
    public void start() {
        List<String> command = new ArrayList<>(List.of(tool("java"), "-Xmx512m", "-XX:+UseSerialGC"));
        command.addAll(jvmOptions);
        command.addAll(List.of("-Dlogback.configurationFile=dev/wadi/broker-logback.xml", "kafka.Kafka"));
        command.add(folder.resolve("server.properties").toString());
        ProcessBuilder builder = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(
                        ProcessBuilder.Redirect.appendTo(folder.resolve("log").toFile()));
        builder.environment().put("CLASSPATH", System.getProperty("java.class.path"));
        process = Programs.start(builder);
        eventually().atMost(Duration.ofMinutes(2)).until(() -> !process.isAlive() || Programs.isListening(port));
        assertThat(process.isAlive())
                .as(() -> unchecked(() -> Files.readString(folder.resolve("log"))))
                .isTrue();
        eventually()
                .ignoreExceptions()
                .until(() -> !admin.describeCluster().nodes().get().isEmpty());
    }

    /** As a crash does. */
    public void kill() {
        unchecked(() -> process.destroyForcibly().waitFor());
    }

    @Override
    public void close() {
        admin.close(Duration.ZERO);
        kill();
        Programs.delete(folder);
    }
}
