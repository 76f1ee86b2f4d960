package dev.wadi.web.sse;

import static dev.wadi.fuzz.Fuzz.unlessRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.fuzz.Fuzz;
import org.junit.jupiter.api.Test;

class EventIdPropertyTest {
    @Test
    void anIdReadsBackAsItselfAndADamagedOneIsRefusedOrStaysOnOneLine() {
        Fuzz.bothWays(3000, dice -> {
            EventId id = new EventId(dice.name(), (long) dice.below(1 << 30) << dice.below(29), dice.oneIn(2));
            assertThat(EventId.parse(id.toString())).isEqualTo(id);

            EventId other = unlessRefused(() -> EventId.parse(dice.damage(id.toString())));
            if (other != null) {
                assertThat(other.offset()).isNotNegative();
                assertThat(other.toString()).matches("[!-~]+");
                assertThat(EventId.parse(other.toString())).isEqualTo(other);
            }
            return other != null;
        });
    }
}
