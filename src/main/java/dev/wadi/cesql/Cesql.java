package dev.wadi.cesql;

import dev.wadi.event.Rejection;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * A CESQL expression as a filter: immutable, thread-safe, and equal to another of the same text. Every limit is
 * checked by {@link #parse}, so an accepted filter gives the true answer for every event.
 */
public final class Cesql implements Predicate<Map<String, Object>> {
    private final String text;
    private final Term term;

    private Cesql(String text, Term term) {
        this.text = text;
        this.term = term;
    }

    /**
     * Takes time linear in the length of the text, which the caller bounds.
     *
     * @throws Rejection with the line and column of the first fault
     */
    public static Cesql parse(String text) {
        return new Cesql(text, new Translator().translate(Syntax.parse(text)));
    }

    /**
     * Whether the expression is true without an error. Never throws.
     *
     * @param attributes by name, each a String, Integer or Boolean
     */
    @Override
    public boolean test(Map<String, Object> attributes) {
        try {
            return term.evaluate(new Evaluation(attributes)) instanceof Boolean result && result;
        } catch (EvaluationFailure failure) {
            return false;
        }
    }

    @Override
    public boolean equals(@Nullable Object other) {
        return other instanceof Cesql that && text.equals(that.text);
    }

    @Override
    public int hashCode() {
        return text.hashCode();
    }

    @Override
    public String toString() {
        return text;
    }
}
