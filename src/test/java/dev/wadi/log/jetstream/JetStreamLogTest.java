package dev.wadi.log.jetstream;

import static dev.wadi.testing.Programs.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.log.EventLog;
import dev.wadi.log.EventLogContract;
import dev.wadi.log.Query;
import dev.wadi.testing.NatsServer;
import io.nats.client.api.StreamConfiguration;
import org.junit.jupiter.api.Test;

class JetStreamLogTest extends EventLogContract {
    private final NatsServer nats = NatsServer.shared();

    @Override
    protected EventLog open(String environment) throws Exception {
        return JetStreamLog.open(
                new JetStreamLog.Config(NatsAddress.of(nats.url()), environment, environment, 0, "test"));
    }

    @Override
    protected EventLog openKeepingFive(String environment) throws Exception {
        var config = nats.api().getStreamInfo(environment).getConfiguration();
        nats.api()
                .updateStream(StreamConfiguration.builder(config).maxMessages(5).build());
        return open(environment);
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
