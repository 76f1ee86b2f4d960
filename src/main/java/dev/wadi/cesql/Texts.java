package dev.wadi.cesql;

import io.cloudevents.sql.EvaluationException.ErrorKind;
import java.util.function.IntUnaryOperator;

/** The string functions. A character is a Unicode code point, and each takes time linear in its text. */
final class Texts {
    private Texts() {}

    static int length(String text) {
        return text.codePointCount(0, text.length());
    }

    /** Stands in for String's case conversions, which take quadratic time on text full of ß, İ or Σ. */
    static String map(String text, IntUnaryOperator mapping) {
        char[] mapped = text.toCharArray();
        for (int at = 0; at < mapped.length; ) {
            // A character and its other case lie in the same plane, so they are equally wide.
            at += Character.toChars(mapping.applyAsInt(text.codePointAt(at)), mapped, at);
        }
        return new String(mapped);
    }

    static String left(String text, int count) {
        return slice(text, length(text), 0, count);
    }

    static String right(String text, int count) {
        int length = length(text);
        return slice(text, length, Math.max(0, length - count), count);
    }

    /** The position counts from 1, or back from the end if negative. */
    static String substring(String text, int position, int count) {
        int length = length(text);
        if (position > length || position < -length) {
            throw new EvaluationFailure(ErrorKind.FUNCTION_EVALUATION);
        }
        return slice(text, length, position > 0 ? position - 1 : length + position, count);
    }

    private static String slice(String text, int length, int from, int count) {
        if (count < 0) {
            throw new EvaluationFailure(ErrorKind.FUNCTION_EVALUATION);
        }
        int start = text.offsetByCodePoints(0, from);
        return text.substring(start, text.offsetByCodePoints(start, Math.min(count, length - from)));
    }
}
