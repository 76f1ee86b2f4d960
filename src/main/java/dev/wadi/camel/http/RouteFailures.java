package dev.wadi.camel.http;

import static java.util.Objects.requireNonNull;

import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import java.util.concurrent.RejectedExecutionException;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePropertyKey;
import org.apache.camel.ValidationException;
import org.apache.camel.component.direct.DirectConsumerNotAvailableException;

/** Camel's own failures, as the caller should hear them. */
final class RouteFailures {
    private static final int MAX_DETAIL_CHARS = 1000;

    private RouteFailures() {}

    /** For an exchange that has failed. */
    static Exception explain(Exchange exchange) {
        ValidationException invalid = exchange.getException(ValidationException.class);
        if (invalid != null) {
            return invalid(invalid);
        }
        if (exchange.getException(RejectedExecutionException.class) != null
                || exchange.getException(DirectConsumerNotAvailableException.class) != null) {
            return unavailable();
        }
        return requireNonNull(exchange.getException());
    }

    static Rejection unavailable() {
        return new Rejection(Reason.UNAVAILABLE, "A route for this request is stopped or being replaced. Retry.");
    }

    private static Rejection invalid(ValidationException invalid) {
        String why = String.valueOf(invalid.getMessage())
                .replaceFirst("(?s)\\.? Exchange\\[.*", "")
                .replaceAll("\\s+", " ");
        Rejection rejection = Rejection.invalid(
                "data", why.length() > MAX_DETAIL_CHARS ? why.substring(0, MAX_DETAIL_CHARS) + "..." : why);
        Exchange part = invalid.getExchange();
        return part != null
                        && part.getProperty(ExchangePropertyKey.SPLIT_INDEX) instanceof Integer index
                        && part.getProperty(ExchangePropertyKey.SPLIT_SIZE) instanceof Integer size
                        && size > 1
                ? rejection.atIndex(index)
                : rejection;
    }
}
