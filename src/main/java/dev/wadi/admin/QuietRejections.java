package dev.wadi.admin;

import ch.qos.logback.classic.spi.ILoggingEvent;
import ch.qos.logback.classic.spi.ThrowableProxy;
import ch.qos.logback.core.filter.Filter;
import ch.qos.logback.core.spi.FilterReply;
import dev.wadi.event.Rejection;
import org.apache.camel.ValidationException;

/** Camel logs every failed exchange as an error. A rejection is its consumer's to report, or anyone could flood the log. */
public final class QuietRejections extends Filter<ILoggingEvent> {
    @Override
    public FilterReply decide(ILoggingEvent event) {
        boolean quiet = event.getLoggerName().startsWith("org.apache.camel.processor.errorhandler")
                && event.getThrowableProxy() instanceof ThrowableProxy failure
                && (Rejection.in(failure.getThrowable()) != null
                        || failure.getThrowable() instanceof ValidationException);
        return quiet ? FilterReply.DENY : FilterReply.NEUTRAL;
    }
}
