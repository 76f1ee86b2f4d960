package dev.wadi.web.signalr;

import static dev.wadi.fuzz.Fuzz.unlessRefused;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wadi.event.Filter;
import dev.wadi.event.Rejection;
import dev.wadi.fuzz.Fuzz;
import dev.wadi.fuzz.Sample;
import dev.wadi.web.FilterParser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import org.junit.jupiter.api.Test;

/** Whatever a client sends is understood or refused with a reason. */
class InputPropertyTest {
    private static final FilterParser FILTERS = new FilterParser(4096, Runnable::run);

    @Test
    void messagesAreTheSameHoweverTheInputIsCut() {
        Fuzz.always(2000, dice -> {
            String input = dice.some(20, "\u001e", () -> new String(dice.bytes(40), ISO_8859_1));
            Records records = new Records();
            List<String> found = new ArrayList<>();
            for (byte[] piece : dice.cut(input.getBytes(ISO_8859_1))) {
                records.add(piece);
                for (byte[] record = records.next(); record != null; record = records.next()) {
                    found.add(new String(record, ISO_8859_1));
                }
            }
            List<String> pieces = List.of(input.split("\u001e", -1));
            assertThat(found).isEqualTo(pieces.subList(0, pieces.size() - 1));
        });
    }

    @Test
    void messagesThatWaitAreBoundedEvenIfEmpty() {
        byte[] separators = new byte[100_000];
        Arrays.fill(separators, Records.SEPARATOR);
        assertThatThrownBy(() -> new Records().add(separators)).hasMessageContaining("Too many calls");
    }

    @Test
    void aDamagedCallIsUnderstoodOrRefused() {
        Fuzz.bothWays(10_000, dice -> {
            byte[] call = dice.damage(Sample.hubCall(dice).getBytes(ISO_8859_1));
            return unlessRefused(() -> understand(Incoming.parse(call))) != null;
        });
    }

    private static Filter understand(Incoming message) {
        assertThat(message.invocationId() == null || message.json().hasNonNull("invocationId"))
                .isTrue();
        assertThatThrownBy(message::requireHandshake).isInstanceOf(Rejection.class);
        if (message.type() != Messages.INVOCATION) {
            return null;
        }
        Order order = message.target().equals("Replay")
                ? Order.replay(message.argument())
                : Order.subscribe(message.argument());
        return order.parseFilter(FILTERS).join();
    }
}
