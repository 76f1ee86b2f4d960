package dev.wadi.consume;

import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.log.Entry;
import dev.wadi.log.EventLog;
import dev.wadi.log.Pull;
import java.util.Objects;
import org.junit.jupiter.api.Test;

/** What consumers promise besides, where the log lives on a server. {@link #open} gives another node on the same log. */
public abstract class ServerConsumerContract extends ConsumerContract {
    protected abstract void deleteLog() throws Exception;

    @Test
    void aReplacedLogIsReportedAndReadFromItsStart() throws Exception {
        Running consumer = start("reset", select(Selection.NOW, Selection.NEVER), QUICK, SUCCEED);
        store("old", 3);
        String oldEpoch = consumer.drained().next().epoch();
        consumer.offsets(2);

        deleteLog();
        store("new", 5);

        assertThat(consumer.nextLoss().kind()).isEqualTo(Loss.Kind.RESET);
        Entry first = consumer.next();
        assertThat(first.offset()).isEqualTo(1);
        assertThat(first.epoch()).isNotEqualTo(oldEpoch);
        assertThat(consumer.offsets(4)).isEqualTo(range(2, 5));
    }

    @Test
    void whatADeadNodeHeldGoesToAnotherWithItsDeliveriesCounted() throws Exception {
        store("a", 1);
        try (EventLog dying = open()) {
            dying.consumers().declare(spec("orphan"), 1);
            Pull neverClosed = dying.consumers().pull(spec("orphan"));
            eventually().until(() -> neverClosed.next(1, ACK_WAIT), Objects::nonNull);
        }

        try (Pull heir = log.consumers().pull(spec("orphan"))) {
            Pull.Delivery again = eventually().until(() -> heir.next(1, ACK_WAIT), Objects::nonNull);
            assertThat(again.entry().offset()).isEqualTo(1);
            assertThat(again.attempt()).isEqualTo(2);
        }
    }
}
