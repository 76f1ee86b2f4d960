package dev.wadi.event;

import static dev.wadi.fuzz.Fuzz.unlessRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.fuzz.Dice;
import dev.wadi.fuzz.Fuzz;
import java.nio.charset.Charset;
import java.time.LocalDateTime;
import java.time.OffsetDateTime;
import java.time.ZoneOffset;
import java.time.format.DateTimeFormatter;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** The small parsers: timestamps, media types and percent-encoding. */
class ValuesPropertyTest {
    private static final EventParser PARSER = new EventParser(200, 1000);
    private static final List<Charset> CHARSETS =
            List.copyOf(Charset.availableCharsets().values());

    @Test
    void aTypedTimeKeepsItsInstant() {
        Fuzz.always(1000, dice -> {
            OffsetDateTime time = time(dice);
            assertThat(OffsetDateTime.parse(completed(typed(time, dice)))).isEqualTo(time);
        });
    }

    @Test
    void aDamagedTimeIsRefusedOrIsOneThatTheJdkReads() {
        Fuzz.bothWays(3000, dice -> {
            String text = dice.damage(typed(time(dice), dice));
            String stored = unlessRefused(() -> completed(text));
            if (stored != null) {
                // RFC 3339 has leap seconds, any precision and offsets up to a day, and the JDK has not.
                String plain = stored.replaceFirst("(\\d\\d:\\d\\d):60", "$1:59")
                        .replaceFirst("(\\.\\d{9})\\d+", "$1")
                        .replaceFirst("([+-])(1[89]|2[0-3]):", "$100:");
                assertThat(OffsetDateTime.parse(plain).getYear()).isBetween(0, 9999);
            }
            return stored != null;
        });
    }

    @Test
    void aBodyOfAnyMediaTypeIsRefusedOrComesBackTheSame() {
        Fuzz.bothWays(3000, dice -> {
            Charset charset = dice.oneIn(2)
                    ? Charset.forName(dice.pick("UTF-8", "UTF-16", "UTF-32", "CESU-8"))
                    : dice.pick(CHARSETS);
            String plain = dice.pick("text/plain", "Application/XML", "application/vnd.x.v1+json", "image/png")
                    + dice.pick("; charset=%s", ";Charset=\"%s\"", "; a=b; charset=%s ; c=d", "")
                            .formatted(charset.name());
            String type = dice.oneIn(2) ? plain : dice.damage(plain);
            byte[] whole = dice.oneIn(3) ? dice.bytes(12) : Json.bytes(dice.text());
            byte[] body = dice.oneIn(3) ? dice.damage(whole) : whole;
            Data data = unlessRefused(() -> Data.ofBody(body, type, PARSER));
            if (data == null) {
                return false;
            }
            byte[] back = data.toBytes(type);
            if (MediaType.isJson(type)) {
                assertThat(withoutSpace(back)).isEqualTo(withoutSpace(body));
            } else if (MediaType.isText(type)) {
                // Some charsets have two spellings of a character, so the text is what must stay.
                assertThat(data.toBody(type)).as(type).isEqualTo(new String(body, MediaType.charset(type)));
                assertThat(MediaType.charset(type).equals(UTF_8) ? back : body).isEqualTo(body);
            } else {
                assertThat(back).isEqualTo(body);
            }
            return true;
        });
    }

    @Test
    void percentEncodingIsUndoneAndDamageToItIsRefusedOrGivesWholeCharacters() {
        Fuzz.bothWays(3000, dice -> {
            String value = dice.text();
            String encoded = Text.percentEncode(value);
            assertThat(encoded).matches("[A-Za-z0-9%*._-]*");
            assertThat(Text.percentDecode(encoded, "x")).isEqualTo(value);

            String decoded = unlessRefused(() -> Text.percentDecode(dice.damage(encoded), "x"));
            assertThat(decoded == null || UTF_8.newEncoder().canEncode(decoded)).isTrue();
            return decoded != null;
        });
    }

    private static String withoutSpace(byte[] json) {
        return new String(json, UTF_8).replaceAll("^\uFEFF|\\s", "");
    }

    private static String completed(String time) {
        return ShortForm.complete(new HashMap<>(Map.of("type", "t", "source", "/s", "time", time)), null)
                .get("time");
    }

    private static OffsetDateTime time(Dice dice) {
        return LocalDateTime.of(1890, 1, 1, 0, 0)
                .plusMinutes(dice.below(200_000_000))
                .plusNanos(dice.oneIn(3) ? 0 : dice.below(60_000) * 1_000_000L)
                .atOffset(ZoneOffset.ofTotalSeconds(dice.oneIn(3) ? 0 : (dice.below(97) - 48) * 900));
    }

    private static String typed(OffsetDateTime time, Dice dice) {
        String seconds = time.getSecond() == 0 && time.getNano() == 0 ? "" : dice.pick(":ss.SSS", ":ss,SSSSSS");
        String zone = time.getOffset().equals(ZoneOffset.UTC)
                ? dice.pick("X", "'z'", "' UTC'", "xxx")
                : dice.pick("xxx", " xx", "x");
        String pattern = "uuuu-MM-dd" + dice.pick("'T'", "'t'", " ") + "HH:mm" + seconds + zone;
        return time.format(DateTimeFormatter.ofPattern(pattern, Locale.ROOT));
    }
}
