package dev.wadi.log.jetstream;

import static dev.wadi.testing.Programs.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.log.Entry;
import dev.wadi.log.EventLog;
import dev.wadi.log.Outgoing;
import dev.wadi.log.Page;
import dev.wadi.log.Query;
import dev.wadi.log.ServerLogContract;
import dev.wadi.testing.NatsServer;
import io.nats.client.PurgeOptions;
import io.nats.client.api.StreamConfiguration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("jetstream")
class JetStreamLogTest extends ServerLogContract {
    private final NatsServer nats = NatsServer.shared();
    private NatsServer own;

    @AfterEach
    void stopOwnServer() {
        if (own != null) {
            own.close();
        }
    }

    @Override
    protected EventLog open(String environment) throws Exception {
        return open(nats, environment);
    }

    private static EventLog open(NatsServer nats, String environment) throws Exception {
        return JetStreamLog.open(
                new JetStreamLog.Config(NatsAddress.of(nats.url()), environment, environment, 0, "test"));
    }

    @Override
    protected void keepFive() throws Exception {
        var config = nats.api().getStreamInfo(environment).getConfiguration();
        nats.api()
                .updateStream(StreamConfiguration.builder(config).maxMessages(5).build());
    }

    @Override
    protected EventLog openToCrash(String environment) throws Exception {
        own = new NatsServer();
        return open(own, environment);
    }

    @Override
    protected void crashAndRestart(Runnable whileDown) {
        own.kill();
        whileDown.run();
        own.start();
    }

    @Override
    protected void deleteLog() throws Exception {
        nats.api().deleteStream(environment);
    }

    @Test
    void aRequestThatUsesUpItsBytesExactlyHoldsNoPageUp() {
        List<Long> stored = appendMany(9, 1);
        for (int maxBytes = 750; maxBytes < 850; maxBytes++) {
            assertThat(readAll(Query.Slice.ALL, 1, 9, 1000, maxBytes))
                    .extracting(Entry::offset)
                    .isEqualTo(stored);
        }
    }

    @Test
    void aScanThatItsReaderAbandonsIsDeleted() throws Exception {
        appendMany(10, 1);
        Query query = new Query(
                new Query.Slice("a", null, null), log.reader().bounds().epoch(), 1, 10, 2, 1000, "subscriber-a-c");
        assertThat(log.reader().read(query).through()).isEqualTo(2);

        var consumer = nats.api().getConsumers(environment).get(0);
        assertThat(consumer.getName()).startsWith("subscriber-a-c-");
        assertThat(consumer.getConsumerConfiguration().getInactiveThreshold()).hasMinutes(5);
        eventually().until(() -> nats.api().getConsumerNames(environment).isEmpty());
    }

    @Test
    void aBusyTenantIsReadWithoutTheServersFilterAndAQuietOneWithItAndNeitherGetsTheOthersEvents() throws Exception {
        List<Long> expected = new ArrayList<>();
        for (int i = 0; i < 6000; i += 500) {
            List<Outgoing> batch = new ArrayList<>();
            for (int n = i; n < i + 500; n++) {
                boolean own = n < 2000 ? n % 4 > 0 : n % 400 == 0;
                batch.add(event(own ? "a" : "ab", "\"type\":\"t\",\"resourceid\":\"r" + n + "\""));
                expected.addAll(own ? List.of(n + 1L) : List.of());
            }
            log.writer().append(batch).join();
        }
        Query.Slice slice = new Query.Slice("a", null, null);
        String epoch = log.reader().bounds().epoch();

        Page busy = log.reader().read(new Query(slice, epoch, 1, 6000, 1000, 1 << 20, "replay"));
        eventually().untilAsserted(() -> assertThat(filters()).containsExactly(""));
        Page quiet = log.reader().read(new Query(slice, epoch, busy.through() + 1, 6000, 509, 1 << 20, "replay"));
        eventually().untilAsserted(() -> assertThat(filters()).containsExactly("events." + environment + ".a.*.>"));

        assertThat(Stream.of(busy, quiet).flatMap(page -> page.entries().stream()))
                .map(Entry::offset)
                .isEqualTo(expected.subList(0, 1509));
    }

    @Test
    void whatExpiresBeyondTheEventsReadAheadLiesBelowTheFirstOffsetOfThePageThatPassesIt() throws Exception {
        for (int i = 0; i < 200; i++) {
            append(i % 2 == 0 ? "a" : "b", "\"type\":\"t\"");
        }
        Query.Slice slice = new Query.Slice("a", null, null);
        String epoch = log.reader().bounds().epoch();
        List<Long> read = new ArrayList<>();
        for (long through = 0; through < 200; ) {
            Page page = log.reader().read(new Query(slice, epoch, through + 1, 200, 3, 1 << 20, "replay"));
            page.entries().forEach(entry -> read.add(entry.offset()));
            for (long offset = through + 1; offset <= page.through(); offset++) {
                if (offset % 2 == 1 && !read.contains(offset)) {
                    assertThat(offset).isLessThan(page.bounds().first());
                }
            }
            if (read.size() == 6) {
                nats.api()
                        .purgeStream(
                                environment, PurgeOptions.builder().keep(40).build());
            }
            through = page.through();
        }
        assertThat(read).contains(1L, 161L, 199L).doesNotContain(159L);
    }

    private List<String> filters() throws Exception {
        return nats.api().getConsumers(environment).stream()
                .map(consumer ->
                        Objects.toString(consumer.getConsumerConfiguration().getFilterSubject(), ""))
                .toList();
    }

    @Test
    void whatNativeClientsStoreIsReadOnlyIfItIsAnEventOnItsOwnSubject() throws Exception {
        String event =
                "{\r\n\"specversion\":\"1.0\",\"id\":\"1\",\"source\":\"/s\",\"type\":\"t\",\"offset\":\"99\"%s}";
        String subject = "events." + environment + ".a.t._";
        var stream = nats.client().jetStream();
        stream.publish(subject, "not an event".getBytes(UTF_8));
        stream.publish(subject, event.formatted("").getBytes(UTF_8));
        stream.publish(subject, event.formatted(",\"customerid\":\"b\"").getBytes(UTF_8));
        stream.publish(subject, new byte[0]);

        assertThat(readAll(Query.Slice.ALL, 1, 4, 10, 1000)).singleElement().satisfies(entry -> {
            assertThat(entry.event().tenant()).isEqualTo("a");
            assertThat(entry.event().toString()).contains("\"offset\":\"2\"").doesNotContain("\n");
        });
        assertThat(offsets(new Query.Slice("a", null, null))).containsExactly(2L);
        assertThat(log.reader().unreadable()).isEqualTo(3);
    }
}
