package dev.wadi.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.SplittableRandom;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;

/** One round's random choices, which lean towards what parsers get wrong. */
public final class Dice {
    private static final String MARKS = " .*>_-%+&=,;:/\\\"'#?{}[]\t\r\n\0\u001e\u007f";
    private static final int[] ODD_CHARACTERS = {
        0x85, 0xA0, 0xDF, 0xE9, 0xFF, 0x130, 0x131, 0x17F, 0x301, 0x663, 0x2028, 0x212A, 0x4E2D, 0xFEFF, 0xFFFD, 0xFFFF,
        0x1F600, 0x10FFFF
    };
    private static final List<String> ESCAPES = List.of("_2E", "_5F", "%2E", "%25", "%00", "\\u0041", "Nats-Msg-Id");

    /** As bytes: broken UTF-8, broken escapes, and values of the wrong kind or size. */
    private static final List<String> SPLINTERS = List.of(
            "\u00c0\u0080",
            "\u00ed\u00a0\u0080",
            "\u00f4\u0090\u0080\u0080",
            "\u00ef\u00bb\u00bf",
            "\\ud800",
            "\\u0000",
            "\\u00",
            "%",
            "%c0%80",
            "%ED%A0%80",
            "%0D%0A",
            "null",
            "true",
            "NaN",
            "-0",
            "-1",
            "2.5",
            "1e400",
            "2147483648",
            "9223372036854775807",
            "99999999999999999999",
            "\"\"",
            "[]",
            "{}",
            "[[null]]",
            "/**/",
            "\0\0\0",
            "[".repeat(2000),
            "x".repeat(300));

    private final SplittableRandom random;
    private String damaged;

    Dice(long seed) {
        random = new SplittableRandom(seed);
    }

    public int below(int bound) {
        return random.nextInt(bound);
    }

    public boolean oneIn(int cases) {
        return below(cases) == 0;
    }

    public <T> T pick(List<T> choices) {
        return choices.get(below(choices.size()));
    }

    public String pick(String... choices) {
        return choices[below(choices.length)];
    }

    /** Up to so many parts, joined. */
    public String some(int most, String separator, Supplier<String> part) {
        return Stream.generate(part).limit(below(most + 1)).collect(Collectors.joining(separator));
    }

    public byte[] bytes(int most) {
        byte[] bytes = new byte[below(most + 1)];
        random.nextBytes(bytes);
        return bytes;
    }

    /** Valid Unicode, perhaps empty, of at most 140 bytes. */
    public String text() {
        return some(oneIn(2) ? 3 : 12, "", () -> switch (below(8)) {
            case 0, 1 -> String.valueOf(MARKS.charAt(below(MARKS.length())));
            case 2 -> Character.toString(ODD_CHARACTERS[below(ODD_CHARACTERS.length)]);
            case 3 -> oneIn(2) ? pick(ESCAPES) : Character.toString(below(0xD800));
            default -> pick("a", "b", "E", "Z", "2", "5", "F");
        });
    }

    /** Text that is not blank. */
    public String name() {
        return oneIn(2) ? text() + "n" : "n" + text();
    }

    public String anyCase(String word) {
        return word.chars()
                .mapToObj(Character::toString)
                .map(letter -> oneIn(3) ? letter.toUpperCase(Locale.ROOT) : letter)
                .collect(Collectors.joining());
    }

    /** The input in pieces of any length, empty ones too. */
    public List<byte[]> cut(byte[] input) {
        List<byte[]> pieces = new ArrayList<>();
        int longest = oneIn(10) ? 2 : 100;
        for (int start = 0, end; start < input.length; start = end) {
            end = Math.min(input.length, start + below(longest + 1));
            pieces.add(Arrays.copyOfRange(input, start, end));
        }
        return pieces;
    }

    public byte[] damage(byte[] input) {
        return damage(new String(input, ISO_8859_1)).getBytes(ISO_8859_1);
    }

    /** One to three edits: a stretch is dropped, repeated, or replaced by a byte, some text or a splinter. */
    public String damage(String input) {
        StringBuilder text = new StringBuilder(input);
        for (int edits = oneIn(3) ? 2 + below(2) : 1; edits > 0; edits--) {
            int start = below(text.length() + 1);
            int end = Math.min(text.length(), start + below(oneIn(5) ? 40 : 3));
            switch (below(12)) {
                case 0 -> text.delete(start, oneIn(3) ? text.length() : end);
                case 1 -> text.insert(below(text.length() + 1), text.substring(start, end));
                case 2, 3 -> text.replace(start, end, Character.toString(below(256)));
                case 4, 5 -> text.replace(start, end, Fuzz.wire(text()));
                case 6, 7 -> text.replace(start, end, pick(SPLINTERS));
                case 8 -> text.replace(start, end, Integer.toString(below(10)));
                default -> swapValue(text, start);
            }
        }
        damaged = text.toString();
        return damaged;
    }

    /** Keeps the structure of JSON or of a query, so that the damage gets past the first check. */
    private void swapValue(StringBuilder text, int from) {
        int start = from;
        while (start < text.length() && ":=".indexOf(text.charAt(start++)) < 0) {
            // Finds the next value.
        }
        int end = start;
        while (end < text.length() && ",}&".indexOf(text.charAt(end)) < 0) {
            end++;
        }
        text.replace(start, end, oneIn(3) ? '"' + pick(SPLINTERS) + '"' : pick(SPLINTERS));
    }

    String lastDamaged() {
        return damaged == null
                ? ""
                : damaged.chars()
                        .limit(600)
                        .mapToObj(c -> c < ' ' || c > '~' ? "<%02X>".formatted(c) : Character.toString(c))
                        .collect(Collectors.joining("", ", on ", ""));
    }
}
