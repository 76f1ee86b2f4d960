package dev.wadi.cesql;

import java.util.Arrays;
import java.util.stream.IntStream;

/**
 * The pattern of a LIKE, matched without backtracking. What precedes the first {@code %} and follows the last is
 * compared in place. What lies between is found by the shift-and algorithm, where bit n of the state says that the
 * first n + 1 characters have been matched.
 */
final class LikePattern {
    private static final int ANY_ONE = -1;
    private static final int ANY_RUN = -2;

    /** A code point is looked up as three 7-bit digits, which keeps the table small for any alphabet. */
    private static final int DIGITS = 3;

    private static final int DIGIT_BITS = 7;
    private static final int RADIX = 1 << DIGIT_BITS;

    private final int[] head;
    private final int[] tail;
    private final boolean open;

    /** For each word of the state, digit and value of that digit: the characters of the pattern that agree. */
    private final long[][] agreeing;

    /** The characters followed by {@code %}, whose bits stay set. */
    private final long[] sticky;

    private final long lastBit;

    LikePattern(String pattern) {
        int[] symbols = symbols(pattern);
        int[] runs = IntStream.range(0, symbols.length)
                .filter(i -> symbols[i] == ANY_RUN)
                .toArray();
        open = runs.length > 0;
        head = open ? Arrays.copyOf(symbols, runs[0]) : symbols;
        tail = open ? Arrays.copyOfRange(symbols, runs[runs.length - 1] + 1, symbols.length) : new int[0];
        int middle = symbols.length - head.length - tail.length - runs.length;
        sticky = new long[(middle + Long.SIZE - 1) / Long.SIZE];
        agreeing = new long[sticky.length][DIGITS * RADIX];
        lastBit = 1L << Math.floorMod(middle - 1, Long.SIZE);
        for (int i = head.length, position = 0; position < middle; i++) {
            if (symbols[i] != ANY_RUN) {
                enter(position++, symbols[i], symbols[i + 1] == ANY_RUN);
            }
        }
    }

    private static int[] symbols(String pattern) {
        IntStream.Builder symbols = IntStream.builder();
        for (int at = 0; at < pattern.length(); ) {
            if (pattern.startsWith("\\%", at) || pattern.startsWith("\\_", at)) {
                symbols.add(pattern.charAt(at + 1));
                at += 2;
            } else {
                int character = pattern.codePointAt(at);
                symbols.add(character == '%' ? ANY_RUN : character == '_' ? ANY_ONE : character);
                at += Character.charCount(character);
            }
        }
        return symbols.build().toArray();
    }

    private void enter(int position, int symbol, boolean beforeRun) {
        long[] table = agreeing[position / Long.SIZE];
        long bit = 1L << (position % Long.SIZE);
        if (symbol == ANY_ONE) {
            Arrays.setAll(table, slot -> table[slot] | bit);
        } else {
            for (int digit = 0; digit < DIGITS; digit++) {
                table[slot(symbol, digit)] |= bit;
            }
        }
        if (beforeRun) {
            sticky[position / Long.SIZE] |= bit;
        }
    }

    private static int slot(int character, int digit) {
        return digit * RADIX + ((character >>> (digit * DIGIT_BITS)) & (RADIX - 1));
    }

    /** The work of a match, in passes over the text. A prefix or a suffix takes none. */
    int passes() {
        return sticky.length;
    }

    boolean matches(String text) {
        int start = 0;
        int end = text.length();
        for (int symbol : head) {
            if (start == end || !accepts(symbol, text.codePointAt(start))) {
                return false;
            }
            start += Character.charCount(text.codePointAt(start));
        }
        for (int i = tail.length - 1; i >= 0; i--) {
            if (start == end || !accepts(tail[i], text.codePointBefore(end))) {
                return false;
            }
            end -= Character.charCount(text.codePointBefore(end));
        }
        return open ? (sticky.length == 0 || findMiddle(text, start, end)) : start == end;
    }

    private static boolean accepts(int symbol, int character) {
        return symbol == ANY_ONE || symbol == character;
    }

    private boolean findMiddle(String text, int start, int end) {
        long[] state = new long[sticky.length];
        for (int at = start; at < end; ) {
            int character = text.codePointAt(at);
            at += Character.charCount(character);
            long carry = 1;
            for (int word = 0; word < state.length; word++) {
                long[] table = agreeing[word];
                long agree = table[slot(character, 0)] & table[slot(character, 1)] & table[slot(character, 2)];
                long before = state[word];
                state[word] = (((before << 1) | carry) & agree) | (before & sticky[word]);
                carry = before >>> (Long.SIZE - 1);
            }
            if ((state[state.length - 1] & lastBit) != 0) {
                return true;
            }
        }
        return false;
    }
}
