package dev.wadi.log.jetstream;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.core.read.ListAppender;
import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Node;
import dev.wadi.testing.Programs;
import io.nats.client.api.RetentionPolicy;
import io.nats.client.api.StorageType;
import io.nats.client.api.StreamConfiguration;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.slf4j.LoggerFactory;

@Tag("jetstream")
class ProvisioningTest {
    private final NatsServer nats = NatsServer.shared();
    private final String environment = Node.unique("e");
    private final String name = "SITE_EVENTS_" + environment;
    private final Logger logger = (Logger) LoggerFactory.getLogger("dev.wadi.log");
    private final ListAppender<ILoggingEvent> logged = new ListAppender<>();

    @BeforeEach
    void listen() {
        logged.start();
        logger.addAppender(logged);
    }

    @AfterEach
    void stopListening() {
        logger.detachAppender(logged);
    }

    private JetStreamLog open(String url) {
        return Programs.unchecked(
                () -> JetStreamLog.open(new JetStreamLog.Config(NatsAddress.of(url), environment, name, 0, "test")));
    }

    private CompletableFuture<JetStreamLog> openAsync(String url) {
        return CompletableFuture.supplyAsync(() -> open(url), Thread::startVirtualThread);
    }

    private List<String> warnings() {
        synchronized (logged) {
            return logged.list.stream()
                    .filter(e -> e.getLevel().toString().equals("WARN"))
                    .map(ILoggingEvent::getFormattedMessage)
                    .toList();
        }
    }

    private void addStream(String stream, String subjects) throws Exception {
        nats.api()
                .addStream(StreamConfiguration.builder()
                        .name(stream)
                        .subjects(subjects)
                        .maxMessages(77)
                        .build());
    }

    @Test
    void theGatewayCreatesTheStreamAsTheContractSays() throws Exception {
        new Node("wadi.environment", environment).close();
        StreamConfiguration config = nats.api().getStreamInfo(name).getConfiguration();
        assertThat(config.getSubjects()).containsExactly("events." + environment + ".*.*.>");
        assertThat(config.getRetentionPolicy()).isEqualTo(RetentionPolicy.Limits);
        assertThat(config.getMaxAge()).isEqualTo(Duration.ofDays(7));
        assertThat(config.getStorageType()).isEqualTo(StorageType.File);
        assertThat(config.getDuplicateWindow()).isEqualTo(Duration.ofMinutes(2));
        assertThat(config.getNoAck()).isFalse();
        assertThat(config.getReplicas()).isEqualTo(1);
        assertThat(nats.api().getConsumerNames(name))
                .as("left behind by the stopped node")
                .isEmpty();
    }

    @Test
    void theLosersOfARaceUseTheWinnersStream() {
        List<JetStreamLog> racers = IntStream.range(0, 8).mapToObj(i -> openAsync(nats.url())).toList().stream()
                .map(CompletableFuture::join)
                .toList();
        assertThat(racers.stream().map(log -> log.reader().bounds().epoch()).distinct())
                .hasSize(1);
        racers.forEach(JetStreamLog::close);
    }

    @Test
    void anExistingStreamIsNeverRewritten() throws Exception {
        addStream(name, "events." + environment + ".>");
        open(nats.url()).close();
        assertThat(nats.api().getStreamInfo(name).getConfiguration().getMaxMsgs())
                .isEqualTo(77);
        assertThat(warnings()).isEmpty();
    }

    @Test
    void aStreamThatDoesNotCoverTheSubjectsGetsAWarning() throws Exception {
        addStream(name, "events." + environment + ".one.>");
        open(nats.url()).close();
        assertThat(nats.api().getStreamInfo(name).getConfiguration().getSubjects())
                .containsExactly("events." + environment + ".one.>");
        assertThat(warnings()).singleElement().asString().contains(name, "does not cover");
    }

    @Test
    void anotherStreamOnTheSubjectsStopsTheStartAndIsNamed() throws Exception {
        addStream("OTHER_" + environment, "events." + environment + ".>");
        assertThatThrownBy(() -> open(nats.url())).hasMessageContaining("OTHER_" + environment);

        addStream(name, environment + ".elsewhere");
        assertThatThrownBy(() -> open(nats.url())).hasMessageContaining("OTHER_" + environment);
    }

    @Test
    void aServerThatStartsLateIsWaitedFor() {
        try (NatsServer late = new NatsServer()) {
            late.kill();
            CompletableFuture<JetStreamLog> opening = openAsync(late.url());
            Programs.eventually().until(() -> warnings().size() >= 2);
            late.start();
            try (JetStreamLog log = opening.join()) {
                assertThat(log.health().ready()).isTrue();
            }
        }
    }

    @Test
    void startUpGivesUpAfterTenAttemptsWithoutShowingThePassword() {
        String url = "nats://user:hunter2@127.0.0.1:" + Programs.freePort();
        assertThatThrownBy(() -> open(url)).hasMessageContaining("10 attempts").hasMessageNotContaining("hunter2");
        assertThat(warnings()).hasSize(9).noneMatch(warning -> warning.contains("hunter2"));
    }
}
