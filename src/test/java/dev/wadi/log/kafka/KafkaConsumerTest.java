package dev.wadi.log.kafka;

import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.consume.ServerConsumerContract;
import dev.wadi.log.EventLog;
import dev.wadi.log.Pull;
import dev.wadi.testing.KafkaBroker;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

class KafkaConsumerTest extends ServerConsumerContract {
    Flavour flavour() {
        return Flavour.KAFKA;
    }

    @Override
    protected EventLog open() throws Exception {
        return flavour().open(environment);
    }

    @Override
    protected void expireThrough(long offset) {
        KafkaBroker.shared().expireThrough(Flavour.topic(environment), offset);
    }

    @Override
    protected void deleteLog() {
        String old = log.reader().bounds().epoch();
        flavour().delete(environment);
        eventually()
                .ignoreExceptions()
                .until(() -> !log.reader().bounds().epoch().equals(old));
    }

    @Test
    void oneOfSeveralNodesDeliversAndTheNextGoesOnWithWhatItLeft() throws Exception {
        store("a", 3);
        log.consumers().declare(spec("turns"), 1);
        try (EventLog other = open()) {
            List<Pull> pulls = new ArrayList<>(List.of(
                    log.consumers().pull(spec("turns")), other.consumers().pull(spec("turns"))));
            Pull holder = eventually()
                    .until(
                            () -> {
                                for (Pull pull : pulls) {
                                    Pull.Delivery first = pull.next(1, Duration.ZERO);
                                    if (first != null) {
                                        first.nak(Duration.ofHours(1));
                                        return pull;
                                    }
                                }
                                return null;
                            },
                            Objects::nonNull);
            pulls.remove(holder);
            try (Pull heir = pulls.get(0)) {
                holder.next(1, ACK_WAIT).ack();
                eventually().during(ACK_WAIT.multipliedBy(3)).until(() -> heir.next(1, Duration.ZERO) == null);
                holder.close();

                assertThat(IntStream.range(0, 2)
                                .mapToObj(i -> eventually().until(() -> heir.next(1, ACK_WAIT), Objects::nonNull))
                                .map(next -> next.entry().offset() + "/" + next.attempt()))
                        .containsExactly("1/2", "3/1");
            }
        }
    }
}
