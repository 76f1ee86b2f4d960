package dev.wadi.log.kafka;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wadi.log.Entry;
import dev.wadi.log.Outgoing;
import dev.wadi.log.Query;
import dev.wadi.testing.Node;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import javax.security.auth.callback.Callback;
import javax.security.auth.callback.PasswordCallback;
import javax.security.auth.callback.UnsupportedCallbackException;
import org.apache.kafka.clients.producer.KafkaProducer;
import org.apache.kafka.clients.producer.ProducerRecord;
import org.apache.kafka.common.security.authenticator.SaslClientCallbackHandler;
import org.junit.jupiter.api.Test;

class KafkaLogTest extends TopicLogContract {
    KafkaLogTest() {
        super(Flavour.KAFKA);
    }

    @Test
    void aCopyFarBehindItsOriginalIsHiddenFromAReaderThatStartsBetweenThem() {
        Outgoing event = event("a", "\"type\":\"t\"");
        log.writer().append(List.of(event)).join();
        for (int i = 0; i < 10; i++) {
            appendMany(1000, 1);
        }
        // A record that was held up on its way, and one that reuses the identity after the window.
        send(Records.of(Flavour.topic(environment), event, 0));
        send(Records.of(Flavour.topic(environment), event, 10_002));

        assertThat(readAll(Query.Slice.ALL, 10_001, 10_003, 10, 1 << 20))
                .map(Entry::offset)
                .containsExactly(10_001L, 10_003L);
        assertThat(offsets(Query.Slice.ALL)).hasSize(10_002).doesNotContain(10_002L);
    }

    @Test
    void whatOtherProducersStoreIsPassedOverAndCounted() {
        send(new ProducerRecord<>(Flavour.topic(environment), null, null));
        send(new ProducerRecord<>(Flavour.topic(environment), new byte[3], "not an event".getBytes(UTF_8)));
        appendMany(1, 1);

        assertThat(offsets(Query.Slice.ALL)).containsExactly(3L);
        assertThat(log.reader().unreadable()).isEqualTo(2);
    }

    @Test
    void aCompactedTopicIsRefused() {
        String other = Node.unique("e");
        broker.create(Flavour.topic(other), 1, Map.of("cleanup.policy", "compact"));

        assertThatThrownBy(() -> flavour.openAsItIs(other)).hasMessageContaining("cleanup.policy=delete");
    }

    @Test
    void aRefusalOfTheProducersFirstSignInStopsTheStart() {
        Map<String, String> properties = new HashMap<>(EventHubs.properties(broker.connectionString()));
        properties.putAll(broker.trust());
        properties.put("sasl.client.callback.handler.class", WrongOnce.class.getName());

        assertThatThrownBy(() -> KafkaLog.open(
                                new KafkaLog.Config(properties, environment, Flavour.topic(environment), 0, false))
                        .close())
                .hasMessageContaining("Authentication failed");
    }

    /** Gives a wrong password for a producer's first connection, and the right one for all others. */
    public static final class WrongOnce extends SaslClientCallbackHandler {
        private boolean refused;

        @Override
        public void handle(Callback[] callbacks) throws UnsupportedCallbackException {
            super.handle(callbacks);
            for (Callback callback : callbacks) {
                if (callback instanceof PasswordCallback password
                        && !refused
                        && Thread.currentThread().getName().startsWith(KafkaProducer.NETWORK_THREAD_PREFIX)) {
                    refused = true;
                    password.setPassword("wrong".toCharArray());
                }
            }
        }
    }

    private void send(ProducerRecord<byte[], byte[]> record) {
        try (var producer = new Clients(Map.of("bootstrap.servers", broker.servers())).producer()) {
            Clients.await(producer.send(record));
        }
    }
}
