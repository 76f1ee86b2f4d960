package dev.wadi.cesql;

import io.cloudevents.sql.EvaluationException.ErrorKind;

/**
 * Ends an evaluation at its first error, the specification's fail-fast mode. It has no stack trace, because a missing
 * attribute is an everyday way not to match.
 */
final class EvaluationFailure extends RuntimeException {
    EvaluationFailure(ErrorKind kind) {
        super(kind.name(), null, false, false);
    }
}
