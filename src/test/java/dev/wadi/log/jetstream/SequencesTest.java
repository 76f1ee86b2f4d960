package dev.wadi.log.jetstream;

import static org.assertj.core.api.Assertions.assertThat;

import io.nats.client.Message;
import io.nats.client.impl.NatsMessage;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class SequencesTest {
    @ParameterizedTest
    @ValueSource(
            strings = {
                "$JS.ACK.S.c.2.9007199254740993.41.1700000000000000000.7",
                "$JS.ACK._.ACCOUNT.S.c.2.9007199254740993.41.1700000000000000000.7",
                "$JS.ACK.hub.ACCOUNT.S.c.2.9007199254740993.41.1700000000000000000.7.x1"
            })
    void readsEachFormOfTheReplySubject(String replyTo) {
        Message delivery = new NatsMessage("events", replyTo, null);
        assertThat(Sequences.deliveries(delivery)).isEqualTo(2);
        assertThat(Sequences.ofStream(delivery)).isEqualTo(9007199254740993L);
        assertThat(Sequences.ofConsumer(delivery)).isEqualTo(41);
        assertThat(Sequences.pending(delivery)).isEqualTo(7);
    }
}
