package dev.wadi.log.jetstream;

import static dev.wadi.testing.Programs.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wadi.auth.Caller;
import dev.wadi.client.EventBuilder;
import dev.wadi.event.Rejection;
import dev.wadi.log.Outgoing;
import dev.wadi.log.Receipt;
import dev.wadi.log.Subjects;
import dev.wadi.testing.Link;
import dev.wadi.testing.LinkedCluster;
import dev.wadi.testing.NatsServer;
import io.nats.client.Connection;
import io.nats.client.impl.Headers;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

/** The log while its links break and its leader changes. */
@Tag("jetstream")
class NetworkFaultsTest {
    private static final String STREAM = "faults";

    private static JetStreamLog open(String... urls) throws Exception {
        return JetStreamLog.open(new JetStreamLog.Config(NatsAddress.of(urls), STREAM, STREAM, 0, "test"));
    }

    private static List<Outgoing> batch(int count, int dataChars) {
        byte[] data = "x".repeat(dataChars).getBytes(UTF_8);
        return IntStream.range(0, count)
                .mapToObj(i ->
                        new EventBuilder("t", "/s").data(data, "text/plain").build())
                .map(event -> new Outgoing(Caller.trusted("a", null, null).stamp(event), new Subjects(STREAM), null))
                .toList();
    }

    /** Repeats the batch until it is confirmed, as a publisher would. */
    private static List<Long> store(JetStreamLog log, List<Outgoing> batch) {
        return offsets(eventually()
                .ignoreExceptions()
                .until(() -> log.writer().append(batch).join(), Objects::nonNull));
    }

    private static List<Long> offsets(List<Receipt> receipts) {
        return receipts.stream().map(Receipt::offset).toList();
    }

    @Test
    void aBatchWhoseStartIsLostWithItsConnectionIsStoredInOrder() throws Exception {
        try (NatsServer nats = new NatsServer();
                Link link = new Link(nats.port());
                JetStreamLog log = open(link.url())) {
            link.blackHole();
            // More than the sockets hold, so that its end is still queued when the link breaks.
            var stored = log.writer().append(batch(100, 200_000));
            link.cut();
            link.mend();
            assertThat(offsets(stored.join())).hasSize(100).isSorted();
        }
    }

    @Test
    void batchesAreStoredInOrderWhileLeadersStepDown() throws Exception {
        try (LinkedCluster cluster = new LinkedCluster();
                JetStreamLog log = open(cluster.urls().split(",", 0))) {
            for (int round = 0; round < 2; round++) {
                NatsServer leader = cluster.leader(STREAM);
                List<Outgoing> batch = batch(1000, 10);
                var client = leader.client();
                client.publish("$JS.API.STREAM.LEADER.STEPDOWN." + STREAM, client.createInbox(), null);
                assertThat(store(log, batch)).isSorted();
            }
        }
    }

    @Test
    void anEventThatALeaderNotedAndDroppedIsStoredWithinTheDuplicateWindow() throws Exception {
        try (LinkedCluster cluster = new LinkedCluster();
                JetStreamLog log = open(cluster.urls().split(",", 0))) {
            List<Outgoing> batch = batch(1, 1);
            // On 2.10 a failed condition leaves the same note as an event that is dropped in an election.
            Headers doomed = new Headers()
                    .put(Ack.IDENTITY_HEADER, Ack.identity(batch.get(0)))
                    .put("Nats-Expected-Last-Sequence", "99");
            var direct = cluster.leader(STREAM).client().jetStream();
            assertThatThrownBy(() -> direct.publish(batch.get(0).subject(), doomed, new byte[0]))
                    .hasMessageContaining("wrong last sequence");

            List<Link> links = cluster.servers().stream().map(cluster::entrance).toList();
            links.forEach(Link::blackHole);
            var unanswered = log.writer().append(batch);
            eventually().until(() -> log.connection().getStatus() != Connection.Status.CONNECTED);
            links.forEach(Link::cut);
            eventually().until(unanswered::isDone);
            links.forEach(Link::mend);

            assertThat(store(log, batch)).containsExactly(1L);
        }
    }

    @Test
    void aLeaderThatIsCutOffIsNotBelievedAndItsClientsMoveOn() throws Exception {
        try (LinkedCluster cluster = new LinkedCluster();
                JetStreamLog elsewhere = open(cluster.urls().split(",", 0))) {
            NatsServer leader = cluster.leader(STREAM);
            List<Link> others = cluster.servers().stream()
                    .filter(server -> !server.equals(leader))
                    .map(cluster::entrance)
                    .toList();
            others.forEach(Link::cut);
            try (JetStreamLog stranded = open(cluster.urls().split(",", 0))) {
                cluster.routes(leader).forEach(Link::blackHole);
                others.forEach(Link::mend);

                long stored = store(elsewhere, batch(1, 1)).get(0);

                long last = eventually()
                        .ignoreExceptionsInstanceOf(Rejection.class)
                        .until(() -> stranded.reader().bounds().last(), Objects::nonNull);
                assertThat(last).isEqualTo(stored);
                assertThat(store(stranded, batch(1, 1))).containsExactly(stored + 1);
            }
        }
    }
}
