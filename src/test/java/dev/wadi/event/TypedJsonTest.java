package dev.wadi.event;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** JSON as people type, paste and join it. */
class TypedJsonTest {
    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
            {"type":"a","source":"/s",}          | Remove the comma
            [{"type":"a","source":"/s"},]        | a comma is too many
            {"type":"a" /* b */}                 | no comments
            {'type':'a'}                         | straight double quotes
            {"type":“a”}                         | straight double quotes
            {"type":"a",\u00a0"source":"/s"}     | no-break space
            [{"type":"a","source":"/s"},\uFEFF{}] | byte-order mark
            {"data":NaN}                         | 'NaN'
            """)
    void aSlipIsRefusedWithItsPlaceAndCause(String json, String cause) {
        assertThatThrownBy(() -> new EventParser(200, 1000).shortForm(json.getBytes(UTF_8)))
                .hasMessageContainingAll("line 1, column", cause);
    }

    @Test
    void aBrokenCharacterIsFoundAtAnyDistanceAndAWholeOneIsKept() {
        EventParser parser = new EventParser(200, 1000);
        for (int padding = 0; padding < 1200; padding++) {
            String before = "{\"type\":\"a\",\"source\":\"/s\",\"data\":\"" + "x".repeat(padding);
            byte[] json = (before + "😀\"}").getBytes(UTF_8);
            assertThat(parser.shortForm(json).list().get(0).data().toBody("text/plain"))
                    .isEqualTo("x".repeat(padding) + "😀");

            // An overlong form, which Jackson alone would accept.
            json[before.length() + 1] = (byte) 0x80;
            assertThatThrownBy(() -> parser.shortForm(json))
                    .hasMessageContaining("not valid UTF-8 at byte " + before.length() + ".");
        }
    }
}
