package dev.wadi.bus;

import static dev.wadi.fuzz.Fuzz.unlessRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.event.Event;
import dev.wadi.event.EventParser;
import dev.wadi.fuzz.Fuzz;
import dev.wadi.fuzz.Sample;
import org.junit.jupiter.api.Test;

class EnvelopePropertyTest {
    @Test
    void anEventComesOutTheSameWithOrWithoutALabelAndADamagedOneIsReadOrRefused() {
        Fuzz.bothWays(1500, dice -> {
            byte[] json = new Sample(dice).structured().getBytes(UTF_8);
            String label = "n".repeat(1 + dice.below(64)) + "/" + dice.below(1 << 30);
            byte[] labelled = Envelope.wrap(label, json);

            assertThat(Envelope.label(labelled)).isEqualTo(label);
            assertThat(open(labelled).toJson())
                    .isEqualTo(open(json).toJson())
                    .isEqualTo(EventParser.ACCEPTED.structured(json).toJson());
            return unlessRefused(() -> open(dice.damage(labelled))) != null;
        });
    }

    private static Event open(byte[] payload) {
        return EventParser.ACCEPTED.structured(Envelope.json(payload));
    }
}
