package dev.wadi.cesql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.event.Rejection;
import java.util.List;
import java.util.Map;
import java.util.Random;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class CesqlPropertyTest {
    private static final Map<String, Object> EVENT = Map.of("s", "a😀\ud800", "n", Integer.MIN_VALUE, "b", true);
    private static final List<String> ATOMS =
            List.of("s", "n", "b", "absent", "0", "-1", "2147483647", "''", "'7'", "\"true\"", "FALSE", "EXISTS s");
    private static final List<String> FORMS = List.of(("#;(#);NOT #;- #;# AND #;# OR #;# XOR #;# = #;# != #;# < #;"
                    + "#+#;#-#;#*#;#/#;#%#;# LIKE '%a_%';# NOT LIKE '_%';# IN (#,#);# NOT IN (#);ABS(#);INT(#);"
                    + "BOOL(#);STRING(#);IS_INT(#);LENGTH(#);UPPER(#);TRIM(#);LEFT(#,#);RIGHT(#,#);SUBSTRING(#,#);"
                    + "SUBSTRING(#,#,#);CONCAT(#,#);CONCAT_WS(#,#,#)")
            .split(";", -1));
    private static final List<String> NOISE = List.of(
            "", "(", ")", ",", "'", "\"", "\\", "!", "_", "-", "\n", "\0", "\ud800", "😀", " NOT ", "99999999999");

    private final Random random = new Random(1);

    @Test
    void whatTheGrammarAllowsIsAcceptedAndEvaluatesWithoutThrowing() {
        long matches = Stream.generate(() -> Cesql.parse(expression(3)))
                .limit(2000)
                .filter(filter -> filter.test(EVENT))
                .count();
        assertThat(matches).isBetween(50L, 1950L);
    }

    @Test
    void anyTextGivesAResultOrARejectionWithAPosition() {
        int refused = 0;
        for (int round = 0; round < 3000; round++) {
            StringBuilder text = new StringBuilder(expression(3));
            int at = random.nextInt(text.length());
            text.replace(at, at + random.nextInt(3), pick(NOISE));
            try {
                boolean matched = Cesql.parse(text.toString()).test(EVENT);
                assertThat(matched && Cesql.parse("NOT (" + text + ")").test(EVENT))
                        .as("%s and its negation both match", text)
                        .isFalse();
            } catch (Rejection rejection) {
                assertThat(rejection.getMessage()).containsPattern("line \\d+, column \\d+");
                refused++;
            }
        }
        assertThat(refused).isBetween(100, 2900);
    }

    @Test
    void likeAgreesWithARegularExpression() {
        int matches = 0;
        for (int round = 0; round < 3000; round++) {
            String text = Stream.generate(() -> pick(List.of("a", "a", "á", "😀", "\n")))
                    .limit(random.nextInt(round % 2 == 0 ? 6 : 200))
                    .collect(Collectors.joining());
            String pattern = patternNear(text);
            boolean expected = text.matches("(?s)" + pattern.replace('_', '.').replace("%", ".*"));
            assertThat(Cesql.parse("s LIKE '" + pattern + "'").test(Map.of("s", text)))
                    .as("%s LIKE %s", text, pattern)
                    .isEqualTo(expected);
            matches += expected ? 1 : 0;
        }
        assertThat(matches).isBetween(300, 2700);
    }

    private String patternNear(String text) {
        List<String> symbols = text.codePoints().mapToObj(Character::toString).collect(Collectors.toList());
        for (int edits = random.nextInt(6); edits > 0; edits--) {
            int at = random.nextInt(symbols.size() + 1);
            symbols.subList(at, Math.min(symbols.size(), at + random.nextInt(2)))
                    .clear();
            symbols.add(at, pick(List.of("%", "%", "%", "_", "a")));
        }
        return String.join("", symbols);
    }

    private String expression(int depth) {
        if (depth == 0) {
            return pick(ATOMS);
        }
        return pick(FORMS)
                .chars()
                .mapToObj(c -> c == '#' ? expression(random.nextInt(depth)) : Character.toString(c))
                .collect(Collectors.joining());
    }

    private String pick(List<String> choices) {
        return choices.get(random.nextInt(choices.size()));
    }
}
