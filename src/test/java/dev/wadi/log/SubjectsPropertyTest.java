package dev.wadi.log;

import static dev.wadi.fuzz.Fuzz.unlessRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.event.Event;
import dev.wadi.event.EventParser;
import dev.wadi.fuzz.Dice;
import dev.wadi.fuzz.Fuzz;
import dev.wadi.fuzz.Sample;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** No value can leave its token of a subject, or share one with another value. */
class SubjectsPropertyTest {
    private static final Subjects SUBJECTS = new Subjects("e");

    /** A function that can be undone gives no two values the same result. */
    @Test
    void anEscapedValueIsOneTokenThatReadsBackAsTheValue() {
        Fuzz.always(5000, dice -> {
            String value = dice.text();
            String token = Subjects.escape(value);
            assertThat(token).matches("_|([A-Za-z0-9-]|_[0-9A-F]{2})+");
            assertThat(Subjects.unescape(token)).isEqualTo(value);
        });
    }

    @Test
    void aSubjectNamesItsEventsValuesAndOnlyItsOwnTenantsFilterCoversIt() {
        Fuzz.bothWays(1000, dice -> {
            String tenant = dice.name().repeat(dice.oneIn(4) ? 30 : 1);
            Event event = event(dice, tenant);
            String subject = unlessRefused(() -> SUBJECTS.of(event));
            assertThat(subject == null).isEqualTo(tenant.getBytes(UTF_8).length > Subjects.MAX_VALUE_BYTES);
            if (subject == null) {
                return false;
            }
            assertThat(SUBJECTS.values(subject)).isEqualTo(List.of(tenant, event.type(), event.resource()));
            assertThat(SUBJECTS.tenant(subject)).isEqualTo(tenant);
            assertThat(Subjects.covers(SUBJECTS.all(), subject)).isTrue();
            String asking = dice.pick(tenant, "*", ">", dice.name(), tenant.substring(0, 1) + "*");
            assertThat(Subjects.covers(SUBJECTS.of(new Query.Slice(asking, null, null)), subject))
                    .isEqualTo(asking.equals(tenant));
            return true;
        });
    }

    @Test
    void aDamagedMessageThatClaimsToBeWadisOwnKeepsItsSubjectsTenantAndThrowsAtNoReader() {
        EntryDecoder decoder = new EntryDecoder(SUBJECTS);
        Fuzz.bothWays(2000, dice -> {
            Event event = event(dice, dice.name());
            Entry entry = decoder.decode(
                    new EntryDecoder.Stored(
                            "epoch", 7, SUBJECTS.of(event), dice.damage(event.toJson()), true, name -> null),
                    false);

            if (entry != null) {
                assertThat(SUBJECTS.of(entry.event())).isEqualTo(SUBJECTS.of(event));
                assertThat(entry.event().attributes()).containsEntry("offset", "7");
                assertThat(Entry.unstamped(entry.event()).toJson()).isNotEmpty();
            }
            return entry != null;
        });
    }

    @Test
    void aStoredMessageIsRefusedUnlessItLiesOnItsOwnSubject() {
        EntryDecoder decoder = new EntryDecoder(SUBJECTS);
        Fuzz.bothWays(2000, dice -> {
            Event event = event(dice, dice.name());
            String subject = dice.oneIn(2) ? SUBJECTS.of(event) : dice.damage(SUBJECTS.of(event));
            byte[] json = dice.oneIn(2) ? event.toJson() : dice.damage(event.toJson());
            EntryDecoder.Stored stored = new EntryDecoder.Stored("epoch", 7, subject, json, false, name -> null);

            Entry outline = unlessRefused(() -> decoder.read(stored, true));
            Entry entry = unlessRefused(() -> decoder.read(stored, false));

            if (entry != null) {
                Event delivered = EventParser.ACCEPTED.structured(entry.event().toJson());
                assertThat(SUBJECTS.of(delivered)).isEqualTo(subject).isEqualTo(SUBJECTS.of(outline.event()));
                assertThat(delivered.attributes())
                        .isEqualTo(entry.event().attributes())
                        .containsEntry("offset", "7");
            }
            return entry != null;
        });
    }

    private static Event event(Dice dice, String tenant) {
        return EventParser.ACCEPTED
                .structured(new Sample(dice).structured().getBytes(UTF_8))
                .with(Map.of("customerid", tenant));
    }
}
