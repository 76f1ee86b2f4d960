package dev.wadi.cesql;

import org.antlr.v4.runtime.Token;

/**
 * Adds up, while an expression is translated, the most text that one evaluation can read. A character of the
 * expression counts 1 and an attribute {@link #ATTRIBUTE}, so an accepted expression makes at most {@link #MAX_PASSES}
 * passes over the longest attribute, or over 4 KiB if all are shorter.
 */
final class Cost {
    static final long ATTRIBUTE = 4096;

    /** The longest integer or boolean, as text. */
    static final long SCALAR = 11;

    private static final int MAX_PASSES = 64;
    private static final int MAX_JOINED = 16;

    private long total;

    void read(Token at, long size) {
        total += size;
        if (total / ATTRIBUTE > MAX_PASSES) {
            throw Syntax.fault(
                    at,
                    "it could read through an attribute more than " + MAX_PASSES
                            + " times; use fewer string functions and LIKE patterns with text between two %");
        }
    }

    /** Bounds the memory of an evaluation. */
    void join(Token at, long size) {
        if (size / ATTRIBUTE > MAX_JOINED) {
            throw Syntax.fault(
                    at, "it could build a text longer than " + MAX_JOINED + " attributes; compare the parts instead");
        }
        read(at, size);
    }
}
