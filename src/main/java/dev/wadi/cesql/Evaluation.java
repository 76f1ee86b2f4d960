package dev.wadi.cesql;

import io.cloudevents.sql.EvaluationException.ErrorKind;
import java.util.IdentityHashMap;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** One run of an expression on one event: its attributes, and the casts between the three types. */
final class Evaluation {
    private static final Pattern DECIMAL = Pattern.compile("[+-]?[0-9]++");

    private final Map<String, Object> attributes;

    /** Leading zeros let a number be as long as an event, so each text is read once however often it is cast. */
    private @Nullable IdentityHashMap<String, Integer> numbers;

    Evaluation(Map<String, Object> attributes) {
        this.attributes = attributes;
    }

    boolean exists(String name) {
        return attributes.get(name) != null;
    }

    Object attribute(String name) {
        Object value = attributes.get(name);
        if (value == null) {
            throw new EvaluationFailure(ErrorKind.MISSING_ATTRIBUTE);
        }
        return value;
    }

    /** Compares in the type of the second value. */
    boolean equal(Object value, Object model) {
        if (model instanceof Integer number) {
            return integer(value) == number;
        }
        if (model instanceof Boolean flag) {
            return bool(value) == flag;
        }
        return value.toString().equals(model.toString());
    }

    int integer(Object value) {
        if (value instanceof Integer number) {
            return number;
        }
        if (value instanceof Boolean flag) {
            return flag ? 1 : 0;
        }
        if (numbers == null) {
            numbers = new IdentityHashMap<>(2);
        }
        return numbers.computeIfAbsent(value.toString(), text -> cast(parseInteger(text)));
    }

    static boolean bool(Object value) {
        if (value instanceof Boolean flag) {
            return flag;
        }
        return value instanceof Integer number ? number != 0 : cast(parseBoolean(value.toString()));
    }

    /** The operand of a logical operator. The conformance suite makes an integer there an error: {@code NOT 10}. */
    static boolean condition(Object value) {
        if (value instanceof Integer) {
            throw new EvaluationFailure(ErrorKind.CAST);
        }
        return bool(value);
    }

    /** The result of arithmetic, which fails instead of wrapping around. */
    static int exact(long result) {
        if (result != (int) result) {
            throw new EvaluationFailure(ErrorKind.MATH);
        }
        return (int) result;
    }

    static @Nullable Integer parseInteger(String text) {
        try {
            return DECIMAL.matcher(text).matches() ? Integer.valueOf(text) : null;
        } catch (NumberFormatException outOfRange) {
            return null;
        }
    }

    static @Nullable Boolean parseBoolean(String text) {
        return (text.equalsIgnoreCase("true") || text.equalsIgnoreCase("false")) ? Boolean.valueOf(text) : null;
    }

    private static <T> T cast(@Nullable T parsed) {
        if (parsed == null) {
            throw new EvaluationFailure(ErrorKind.CAST);
        }
        return parsed;
    }
}
