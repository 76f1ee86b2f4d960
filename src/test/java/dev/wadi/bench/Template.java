package dev.wadi.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.ByteBuffer;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.regex.Pattern;

/**
 * Bytes with gaps of fixed width, filled in without allocation: {@code %i} is an id that never repeats, {@code %t} the
 * event's {@link Mark}, and {@code %g} its group in four digits. Each {@code %t} ends one event.
 */
final class Template {
    private static final Pattern GAP = Pattern.compile("%[itg]");
    private static final AtomicInteger NUMBERS = new AtomicInteger();

    private final byte[] bytes;
    private final int[] places;
    private final char[] kinds;

    /** The text is ASCII. */
    Template(String text) {
        List<Integer> found = new ArrayList<>();
        StringBuilder letters = new StringBuilder();
        StringBuilder wide = new StringBuilder();
        var gaps = GAP.matcher(text);
        while (gaps.find()) {
            char kind = gaps.group().charAt(1);
            gaps.appendReplacement(wide, "");
            found.add(wide.length());
            letters.append(kind);
            wide.append(kind == 't' ? "@........@" : kind == 'i' ? "........" : "....");
        }
        bytes = gaps.appendTail(wide).toString().getBytes(UTF_8);
        places = found.stream().mapToInt(Integer::intValue).toArray();
        kinds = letters.toString().toCharArray();
    }

    /** The first of so many event numbers that nobody else gets. */
    static int takeNumbers(int count) {
        return NUMBERS.getAndAdd(count);
    }

    /** Fills in the group alone. */
    static String inGroup(String text, int group) {
        return text.replace("%g", "%04d".formatted(group));
    }

    int length() {
        return bytes.length;
    }

    /** Appends to a little-endian buffer. */
    void write(ByteBuffer out, int firstNumber, int group) {
        int start = out.position();
        int number = firstNumber;
        out.put(bytes);
        for (int i = 0; i < places.length; i++) {
            int at = start + places[i];
            switch (kinds[i]) {
                case 'i' -> out.putLong(at, Mark.letters(number));
                case 't' -> out.putLong(at + 1, Mark.letters(number++));
                default -> {
                    for (int digit = 3, rest = group; digit >= 0; digit--, rest /= 10) {
                        out.put(at + digit, (byte) ('0' + rest % 10));
                    }
                }
            }
        }
    }
}
