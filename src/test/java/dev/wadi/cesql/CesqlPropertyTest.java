package dev.wadi.cesql;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.event.Rejection;
import dev.wadi.fuzz.Dice;
import dev.wadi.fuzz.Fuzz;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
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

    @Test
    void whatTheGrammarAllowsIsAcceptedAndEvaluatesWithoutThrowing() {
        Fuzz.bothWays(1000, dice -> Cesql.parse(expression(3, dice)).test(EVENT));
    }

    @Test
    void anyTextGivesAResultOrARejectionWithAPosition() {
        Fuzz.bothWays(2000, dice -> {
            StringBuilder text = new StringBuilder(expression(3, dice));
            int at = dice.below(text.length());
            text.replace(at, at + dice.below(3), dice.oneIn(3) ? dice.text() : dice.pick(NOISE));
            try {
                boolean matched = Cesql.parse(text.toString()).test(EVENT);
                assertThat(matched && Cesql.parse("NOT (" + text + ")").test(EVENT))
                        .as("%s and its negation both match", text)
                        .isFalse();
                return true;
            } catch (Rejection rejection) {
                assertThat(rejection.getMessage()).containsPattern("line \\d+, column \\d+");
                Fuzz.assertClear(rejection.getMessage());
                return false;
            }
        });
    }

    @Test
    void likeAgreesWithARegularExpression() {
        Fuzz.bothWays(2000, dice -> {
            String text = dice.some(dice.oneIn(2) ? 5 : 200, "", () -> dice.pick("a", "a", "á", "😀", "\n"));
            String pattern = patternNear(text, dice);
            boolean expected = text.matches("(?s)" + pattern.replace('_', '.').replace("%", ".*"));
            assertThat(Cesql.parse("s LIKE '" + pattern + "'").test(Map.of("s", text)))
                    .as("%s LIKE %s", text, pattern)
                    .isEqualTo(expected);
            return expected;
        });
    }

    private static String patternNear(String text, Dice dice) {
        List<String> symbols = text.codePoints().mapToObj(Character::toString).collect(Collectors.toList());
        for (int edits = dice.below(6); edits > 0; edits--) {
            int at = dice.below(symbols.size() + 1);
            symbols.subList(at, Math.min(symbols.size(), at + dice.below(2))).clear();
            symbols.add(at, dice.pick("%", "%", "%", "_", "a"));
        }
        return String.join("", symbols);
    }

    private static String expression(int depth, Dice dice) {
        if (depth == 0) {
            return dice.pick(ATOMS);
        }
        return dice.pick(FORMS)
                .chars()
                .mapToObj(c -> c == '#' ? expression(dice.below(depth), dice) : Character.toString(c))
                .collect(Collectors.joining());
    }
}
