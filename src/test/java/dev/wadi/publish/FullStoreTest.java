package dev.wadi.publish;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.testing.Api;
import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Node;
import dev.wadi.testing.Programs;
import dev.wadi.testing.Subscriber;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

@Tag("jetstream")
class FullStoreTest {
    private static final String EVENT =
            "{\"type\":\"t\",\"source\":\"/test\",\"data\":\"" + "x".repeat(100_000) + "\"}";

    @ParameterizedTest
    @ValueSource(
            strings = {
                "jetstream { store_dir: \"%s\", max_file_store: 1MB }",
                "accounts { A { jetstream { max_file: 1MB }, users: [{user: a, password: a}] } }, no_auth_user: a"
            })
    void aFullStoreRefusesNewEventsAndKeepsEveryOneThatItAcknowledged(String limit) throws Exception {
        Path store = Programs.scratch("store");
        try (NatsServer nats = new NatsServer(limit.formatted(store));
                Node node = new Node(nats)) {
            Api api = node.newTenant();
            List<Long> stored = new ArrayList<>();
            Api.Reply reply = api.publish(EVENT);
            while (reply.status() == 201 && stored.size() < 50) {
                stored.add(Long.parseLong(reply.text("offset")));
                reply = api.publish(EVENT);
            }
            assertThat(reply.expect(503).text("detail")).contains("store is full");
            assertThat(stored).hasSizeGreaterThan(5);
            assertThat(nats.api().getStreamInfo(node.stream()).getStreamState().getMsgCount())
                    .isEqualTo(stored.size());
            try (Node other = new Node(nats, "wadi.environment", node.environment());
                    Subscriber reader = other.withToken(api.token()).webSocket("from=beginning")) {
                assertThat(reader.offsets(stored.size())).isEqualTo(stored);
            }
            nats.api().purgeStream(node.stream());
            api.publish(EVENT).expect(201);
        } finally {
            Programs.delete(store);
        }
    }
}
