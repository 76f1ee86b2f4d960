package dev.wadi.cesql;

import static dev.wadi.cesql.Evaluation.condition;

import io.cloudevents.sql.EvaluationException.ErrorKind;
import io.cloudevents.sql.generated.CESQLParserLexer;
import java.util.List;
import java.util.function.LongBinaryOperator;

/** An operator together with what stands on its right, applied to the value on its left. */
interface Operator {
    Object apply(Object left, Evaluation evaluation);

    static Operator binary(int token, Term right) {
        return switch (token) {
            case CESQLParserLexer.AND -> (left, run) -> condition(left) && condition(right.evaluate(run));
            case CESQLParserLexer.OR -> (left, run) -> condition(left) || condition(right.evaluate(run));
            case CESQLParserLexer.XOR -> (left, run) -> condition(left) ^ condition(right.evaluate(run));
            case CESQLParserLexer.EQUAL -> (left, run) -> run.equal(left, right.evaluate(run));
            case CESQLParserLexer.NOT_EQUAL, CESQLParserLexer.LESS_GREATER ->
                (left, run) -> !run.equal(left, right.evaluate(run));
            case CESQLParserLexer.LESS -> (left, run) -> run.integer(left) < right.integer(run);
            case CESQLParserLexer.LESS_OR_EQUAL -> (left, run) -> run.integer(left) <= right.integer(run);
            case CESQLParserLexer.GREATER -> (left, run) -> run.integer(left) > right.integer(run);
            case CESQLParserLexer.GREATER_OR_EQUAL -> (left, run) -> run.integer(left) >= right.integer(run);
            case CESQLParserLexer.PLUS -> arithmetic(right, (x, y) -> x + y);
            case CESQLParserLexer.MINUS -> arithmetic(right, (x, y) -> x - y);
            case CESQLParserLexer.STAR -> arithmetic(right, (x, y) -> x * y);
            case CESQLParserLexer.DIVIDE -> arithmetic(right, (x, y) -> x / divisor(y));
            case CESQLParserLexer.MODULE -> arithmetic(right, (x, y) -> x % divisor(y));
            default -> throw new IllegalArgumentException("Token " + token + " is not a binary operator");
        };
    }

    /** Unlike {@code =}, IN compares in the type of its left side. */
    static Operator in(List<Term> set, boolean negated) {
        return (left, run) -> {
            for (Term member : set) {
                if (run.equal(member.evaluate(run), left)) {
                    return !negated;
                }
            }
            return negated;
        };
    }

    private static Operator arithmetic(Term right, LongBinaryOperator operation) {
        return (left, run) -> Evaluation.exact(operation.applyAsLong(run.integer(left), right.integer(run)));
    }

    private static long divisor(long value) {
        if (value == 0) {
            throw new EvaluationFailure(ErrorKind.MATH);
        }
        return value;
    }
}
