package dev.wadi.cesql;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;

import dev.wadi.event.Rejection;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

class CesqlTest {
    private static final Map<String, Object> EVENT = Map.of(
            "type", "order.created",
            "subject", "größe 😀\n50%",
            "time", "2026-03-01T10:00:00+02:00",
            "priority", 4,
            "hop2", "007",
            "urgent", true);

    @ParameterizedTest
    @ValueSource(
            strings = {
                "urgent",
                "3 = priority-1",
                "TYPE like 'order.%' and Priority >= 4",
                "time = '2026-03-01T10:00:00+02:00'",
                "hop2 = 7 AND 7 <> priority AND '7' != hop2",
                "priority IN ('3', '4') AND hop2 NOT IN (7, 8)",
                "NOT EXISTS region OR region = 'eu'",
                "priority-1 = 3 AND hop2+1 = 8 AND (4)-1 = 3 AND '4'-1 = 3 AND 4 - -1 = 5",
                "2 + 3 * 4 = 14 AND 10 - 3 - 2 = 5 AND -7 / 2 = -3 AND -7 % 2 = -1",
                "-2147483648 < 2147483647 AND 4 <= 4 AND 5 > 4 AND ABS(-3) = 3",
                "FALSE AND FALSE OR TRUE",
                "NOT (TRUE OR TRUE AND FALSE)",
                "TRUE XOR FALSE",
                "TRUE OR absent",
                "NOT (FALSE AND absent)",
                "subject LIKE 'größe __50\\%' AND subject NOT LIKE '%5\\_%'",
                "LENGTH(subject) = 11 AND SUBSTRING(subject, 7, 1) = '😀' AND RIGHT('a😀', 1) = '😀'",
                "LEFT(type, 5) = 'order' AND LEFT('ab', 9) = 'ab' AND RIGHT('ab', 9) = 'ab'",
                "SUBSTRING(type, -7) = 'created' AND SUBSTRING(type, 0) = '' AND SUBSTRING('ab', 2, 2147483647) = 'b'",
                "UPPER('größe') = 'GRÖßE' AND LOWER('Ä𐐀') = 'ä𐐨' AND TRIM(' a b ') = 'a b'",
                "CONCAT(priority, urgent) = '4true' AND CONCAT_WS('/', 'a', 'b') = 'a/b' AND CONCAT() = ''",
                "INT(urgent) = 1 AND BOOL(priority) AND BOOL('True') AND STRING(priority) = '4'",
                "IS_INT(hop2) AND NOT IS_INT('2147483648') AND IS_BOOL(urgent) AND NOT IS_BOOL(type)",
                "'it\\'s' = \"it's\" AND 'it''s' = \"it's\" AND LENGTH('$1\\$\"\"') = 6"
            })
    void aTrueExpressionMatchesAndItsNegationDoesNot(String text) {
        assertThat(Cesql.parse(text)).accepts(EVENT);
        assertThat(Cesql.parse("NOT (" + text + ")")).rejects(EVENT);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "absent = 'x'",
                "absent = 'x' OR TRUE",
                "absent NOT LIKE 'x'",
                "type > 1",
                "type = TRUE",
                "priority IN ('x', 4)",
                "NOT priority",
                "1 / 0 = 0",
                "1 % 0 = 0",
                "2147483647 + 1 < 0",
                "-2147483648 / -1 < 0",
                "ABS(-2147483648) > 0",
                "LEFT(type, -1) = type",
                "RIGHT(type, -2147483648) = type",
                "SUBSTRING(type, 99) = ''",
                "SUBSTRING(type, 1, -1) = ''"
            })
    void anErrorIsNoMatchEvenWhenNegated(String text) {
        assertThat(Cesql.parse(text)).rejects(EVENT);
        assertThat(Cesql.parse("NOT (" + text + ")")).rejects(EVENT);
    }

    @ParameterizedTest
    @ValueSource(strings = {"'true'", "1", "type"})
    void aResultThatIsNotABooleanIsNoMatch(String text) {
        assertThat(Cesql.parse(text)).rejects(EVENT);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '`', textBlock = """
                    ``                   | 1  | ends too soon
                    (a = 1               | 7  | ends too soon
                    a = 1 b              | 7  | unexpected 'b'
                    a = 1)               | 6  | unexpected ')'
                    a-1 1                | 5  | unexpected '1'
                    a = 1;               | 6  | unexpected ';'
                    a ! 1                | 3  | unexpected '!'
                    '😀' = a.b           | 8  | unexpected '.'
                    a = 'open            | 5  | no closing quote
                    a LIKE b             | 8  | unexpected 'b'
                    a IN ()              | 7  | unexpected ')'
                    a = 2147483648       | 5  | 32-bit
                    FALSE AND NOW()      | 11 | no function 'NOW'
                    LENGTH(a, b)         | 1  | takes 1 argument, not 2
                    a = SUBSTRING(a)     | 5  | takes 2 or 3 arguments, not 1
                    CONCAT_WS()          | 1  | takes 1 or more arguments, not 0
                    """)
    void aFaultIsRefusedWithItsPosition(String text, int column, String problem) {
        assertRefused(text, "line 1, column " + column + ":", problem);
    }

    @Test
    void positionsCountLines() {
        assertRefused("a = 1\n  AND = 2", "line 2, column 7:");
    }

    @ParameterizedTest
    @CsvSource({"(,)", "'NOT ',''", "BOOL(,)", "'TRUE IN (',)", "'FALSE OR 1 = 0 + 1 * (',)"})
    void nestingIsLimited(String open, String close) {
        assertThat(Cesql.parse(open.repeat(64) + "TRUE" + close.repeat(64))).accepts(EVENT);
        assertRefused(open.repeat(65) + "TRUE" + close.repeat(65), "more than 64 deep");
    }

    @Test
    void aChainOfOperatorsIsNotNesting() {
        assertThat(Cesql.parse("FALSE OR ".repeat(20_000) + "urgent")).accepts(EVENT);
        assertThat(Cesql.parse("1+".repeat(20_000) + "0 = 20000")).accepts(EVENT);
    }

    @Test
    void readingThroughAttributesIsLimitedButPrefixesAndEqualityAreNot() {
        assertThat(Cesql.parse("type LIKE '%x%' OR ".repeat(64) + "urgent")).accepts(EVENT);
        assertRefused("type LIKE '%x%' OR ".repeat(65) + "urgent", "more than 64 times");
        assertRefused("LOWER(type) = 1 OR ".repeat(65) + "urgent", "more than 64 times");
        assertRefused("a IN (" + "b,".repeat(64) + "b)", "more than 64 times");
        assertThat(Cesql.parse("type LIKE 'x%y' OR type = 'x' OR hop2 = 1 OR ".repeat(90) + "urgent"))
                .accepts(EVENT);
    }

    @Test
    void anExpressionThatCouldBuildAHugeTextIsRefused() {
        assertRefused("CONCAT(" + "a,".repeat(16) + "a)", "longer than 16 attributes");
        assertRefused("CONCAT_WS(".repeat(40) + "'x'" + ",1,1,1)".repeat(40), "longer than 16 attributes");
    }

    @Test
    void theLongestAttributeGetsItsTrueAnswer() {
        int length = 1 << 20;
        Map<String, Object> event = Map.of("a", "a".repeat(length) + "b", "n", "0".repeat(length) + "1");
        assertThat(Cesql.parse("a LIKE '" + "%a".repeat(500) + "%b%'")).accepts(event);
        assertThat(Cesql.parse("a LIKE '" + "%a".repeat(500) + "%c%'")).rejects(event);
        assertThat(Cesql.parse("n+".repeat(2000) + "0 = 2000")).accepts(event);
    }

    @Test
    void aFilterIsItsText() {
        assertThat(Cesql.parse("a = 1"))
                .isEqualTo(Cesql.parse("a = 1"))
                .hasSameHashCodeAs(Cesql.parse("a = 1"))
                .isNotEqualTo(Cesql.parse("a=1"))
                .hasToString("a = 1");
    }

    private static void assertRefused(String text, String... parts) {
        assertThatExceptionOfType(Rejection.class)
                .isThrownBy(() -> Cesql.parse(text))
                .withMessageContainingAll(parts)
                .satisfies(rejection -> assertThat(rejection.details()).containsEntry("field", "filter"));
    }
}
