package dev.wadi.consume;

import static dev.wadi.testing.Programs.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wadi.event.Filter;
import dev.wadi.log.Consumers;
import dev.wadi.log.Entry;
import dev.wadi.log.EventLog;
import dev.wadi.log.Query;
import dev.wadi.log.jetstream.JetStreamLog;
import dev.wadi.log.jetstream.NatsAddress;
import dev.wadi.testing.NatsServer;
import io.nats.client.PurgeOptions;
import io.nats.client.api.ConsumerConfiguration;
import io.nats.client.api.ConsumerInfo;
import java.time.Duration;
import java.util.List;
import java.util.Objects;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.IntStream;
import org.assertj.core.api.ThrowingConsumer;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("jetstream")
class JetStreamConsumerTest extends ServerConsumerContract {
    private final NatsServer nats = NatsServer.shared();

    @Override
    protected EventLog open() throws Exception {
        return open(nats.url());
    }

    private EventLog open(String urls) throws Exception {
        return JetStreamLog.open(
                new JetStreamLog.Config(NatsAddress.of(urls.split(",")), environment, environment, 0, "test"));
    }

    @Override
    protected void expireThrough(long offset) throws Exception {
        nats.api()
                .purgeStream(
                        environment, PurgeOptions.builder().sequence(offset + 1).build());
    }

    @Override
    protected void deleteLog() throws Exception {
        nats.api().deleteStream(environment);
    }

    @Test
    void aMessageThatIsNoEventHoldsNothingUp() throws Exception {
        nats.client().jetStream().publish("events." + environment + ".acme.a.r", "not an event".getBytes(UTF_8));
        store("a", 1);

        assertThat(start("ordered", ALL, policy(1, true, 3), SUCCEED).next().offset())
                .isEqualTo(2);
        assertThat(log.reader().unreadable()).isEqualTo(1);
    }

    /** It gains its tenant on the way, and so outgrows the server's largest message. */
    @Test
    void anotherProgramsEventOfTheLargestSizeBecomesADeadLetter() throws Exception {
        String start = "{\"specversion\":\"1.0\",\"id\":\"1\",\"source\":\"/s\",\"type\":\"a\",\"data\":\"";
        String data = "x".repeat(largestEvent() - start.length() - 2);
        nats.client()
                .jetStream()
                .publish("events." + environment + ".acme.a._", (start + data + "\"}").getBytes(UTF_8));

        start("big", ALL, policy(1, false, 1), FAIL);

        Entry kept = log.consumers().deadLetters().entry(awaitLetters("big", 1).get(0));
        assertThat(kept.event().data().toBody("text/plain").equals(data)).isTrue();
    }

    @Test
    void aNodesOwnConsumerOutlivesThePausesBetweenEvents() throws Exception {
        Running own = startOwn("own", QUICK, SUCCEED);

        for (int i = 0; i < 3; i++) {
            store("a", 1);
            own.next();
        }

        assertThat(nats.api().getConsumerInfo(environment, "own").getDelivered().getConsumerSequence())
                .isEqualTo(3);
    }

    @Test
    void aRawSubjectSelects() {
        store("a", 1);
        store("b", 1);
        Selection onlyB = new Selection(null, "events." + environment + ".*.b.>", null, Filter.ALL, 1, Selection.NEVER);

        assertThat(start("raw", onlyB, QUICK, SUCCEED).drained().entries)
                .map(Entry::offset)
                .containsExactly(2L);
    }

    @Test
    void somebodyElsesConsumerOfTheSameNameIsLeftAlone() throws Exception {
        String filter = "events." + environment + ".*.b.>";
        nats.api()
                .addOrUpdateConsumer(
                        environment,
                        ConsumerConfiguration.builder()
                                .durable("taken")
                                .filterSubject(filter)
                                .build());

        assertThatThrownBy(() -> start("taken", ALL, QUICK, SUCCEED)).hasMessageContainingAll(filter, "another name");
    }

    @Test
    void aConsumerGoesOnAfterItsServerCrashed() throws Exception {
        try (NatsServer own = new NatsServer()) {
            log.close();
            log = open(own.url());
            Running consumer = start("crash", ALL, QUICK, SUCCEED);
            store("a", 1);
            consumer.drained();

            own.kill();
            own.start();
            store("b", 1);

            assertThat(consumer.drained().entries).map(Entry::offset).containsSubsequence(1L, 2L);
            consumer.stop();
        }
    }

    /** Whether the servers lose the consumer's leader for good depends on their version. */
    @Test
    void aConsumerThatWasMadeAnewGoesOnAfterItsClusterCrashed() throws Exception {
        onCluster(cluster -> {
            Running first = start("anew", ALL, QUICK, SUCCEED);
            store("a", 2);
            first.drained().stop();
            // A server that stops in good order writes a snapshot of its consumers.
            cluster.forEach(NatsServer::stop);
            cluster.forEach(NatsServer::start);
            patiently(() -> log.consumers().delete(null, "anew"));
            patiently(() -> start("anew", ALL, QUICK, SUCCEED).drained().stop());

            cluster.forEach(NatsServer::kill);
            cluster.forEach(NatsServer::start);
            patiently(() -> log.consumers().positions().find("anew"));
            AtomicReference<Running> last = new AtomicReference<>();
            patiently(() -> last.set(start("anew", ALL, QUICK, SUCCEED)));
            patiently(() -> store("b", 1));

            assertThat(last.get().drained().entries).map(Entry::offset).contains(3L);
            last.get().stop();
        });
    }

    @Test
    void aConsumerWhoseServerStaysDeadGoesOnWithWhatItHadNotSettled() throws Exception {
        onCluster(cluster -> {
            AtomicBoolean mended = new AtomicBoolean();
            Set<Long> handled = ConcurrentHashMap.newKeySet();
            Running consumer = start("orphan", ALL, policy(1, false, 100_000), (entry, _) -> {
                assertThat(mended.get() || entry.offset() != 2).isTrue();
                handled.add(entry.offset());
            });
            store("a", 3);
            eventually().until(() -> handled.equals(Set.of(1L, 3L)));

            NatsServer host = onlyHost(cluster, environment, "orphan");
            host.kill();
            patiently(() -> store("b", 1));
            mended.set(true);

            eventually().atMost(Duration.ofMinutes(2)).until(() -> handled.containsAll(Set.of(2L, 4L)));
            assertThat(consumer.losses).extracting(Loss::kind).containsOnly(Loss.Kind.RECREATED);

            host.start();
            patiently(() -> store("c", 1));
            consumer.drained().stop();
            assertThat(handled).contains(log.reader().bounds().last());
        });
    }

    /** Each has one chance in three to be put on that server at first. */
    @Test
    void newConsumersAvoidAServerThatHasJustCrashed() throws Exception {
        onCluster(cluster -> {
            cluster.getLast().kill();
            patiently(() -> store("a", 1));
            List<Consumers.Spec> specs = IntStream.range(0, 12)
                    .mapToObj(i -> new Consumers.Spec(
                            "new" + i, null, null, Query.Slice.ALL, false, false, 1, Duration.ofSeconds(30), null))
                    .toList();

            try (ExecutorService threads = Executors.newVirtualThreadPerTaskExecutor()) {
                specs.forEach(spec ->
                        threads.execute(() -> patiently(() -> log.consumers().declare(spec, 1))));
            }

            assertThat(specs)
                    .allSatisfy(
                            spec -> assertThat(log.consumers().progress(spec)).isNotNull());
        });
    }

    @Test
    void aRedrivenLetterComesAlthoughTheServerOfItsConsumerStaysDead() throws Exception {
        onCluster(cluster -> {
            AtomicBoolean mended = new AtomicBoolean();
            Set<Long> handled = ConcurrentHashMap.newKeySet();
            Running consumer = start("letters", ALL, policy(1, false, 1), (entry, _) -> {
                assertThat(mended).isTrue();
                handled.add(entry.offset());
            });
            store("a", 1);
            String id = awaitLetters("letters", 1).get(0).id();
            consumer.drained();
            mended.set(true);

            onlyHost(cluster, "WADI_CONSUMERS_" + environment, "letters").kill();
            patiently(() -> log.consumers().deadLetters().redrive("letters", id));

            eventually().atMost(Duration.ofMinutes(2)).until(() -> handled.contains(1L));
            consumer.stop();
        });
    }

    private static NatsServer onlyHost(List<NatsServer> cluster, String stream, String consumer) {
        ConsumerInfo info = eventually()
                .ignoreExceptions()
                .until(() -> cluster.getFirst().api().getConsumerInfo(stream, consumer), Objects::nonNull);
        assertThat(info.getConsumerConfiguration().getNumReplicas()).isEqualTo(1);
        return cluster.stream()
                .filter(server -> server.name().equals(info.getClusterInfo().getLeader()))
                .findFirst()
                .orElseThrow();
    }

    private void onCluster(ThrowingConsumer<List<NatsServer>> test) throws Exception {
        List<NatsServer> cluster = NatsServer.cluster();
        try {
            log.close();
            log = open(NatsServer.urls(cluster));
            test.accept(cluster);
        } finally {
            cluster.forEach(NatsServer::close);
        }
    }

    private static void patiently(ThrowingRunnable step) {
        eventually().atMost(Duration.ofMinutes(1)).ignoreExceptions().untilAsserted(step);
    }

    @Test
    void deadLettersWorkOnACluster() throws Exception {
        onCluster(cluster -> {
            Running consumer = start("clustered", ALL, policy(1, false, 2), FAIL);
            store("a", 1);
            String id = awaitLetters("clustered", 1).get(0).id();

            log.consumers().deadLetters().redrive("clustered", id);

            assertThat(consumer.offsets(4)).containsOnly(1L);
            consumer.drained().stop();
        });
    }
}
