package dev.wadi.cesql;

import java.util.function.Function;

/**
 * A part of an expression, ready to run.
 *
 * @param size the most text its value can be, in the units of {@link Cost}
 */
record Term(long size, Function<Evaluation, Object> code) {
    static Term constant(Object value) {
        return new Term(value.toString().length(), evaluation -> value);
    }

    /** Gives a String, Integer or Boolean, or throws {@link EvaluationFailure}. */
    Object evaluate(Evaluation evaluation) {
        return code.apply(evaluation);
    }

    String string(Evaluation evaluation) {
        return evaluate(evaluation).toString();
    }

    int integer(Evaluation evaluation) {
        return evaluation.integer(evaluate(evaluation));
    }
}
