package dev.wadi.admin;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import ch.qos.logback.classic.turbo.TurboFilter;
import ch.qos.logback.core.spi.FilterReply;
import dev.wadi.event.Rejection;
import org.jspecify.annotations.Nullable;
import org.slf4j.Marker;

/** Camel logs every failed exchange as an error. A rejection is its consumer's to report, or anyone could flood the log. */
public final class QuietRejections extends TurboFilter {
    @Override
    public FilterReply decide(
            Marker marker, Logger logger, Level level, String format, Object[] arguments, @Nullable Throwable failure) {
        boolean quiet = failure != null
                && logger.getName().startsWith("org.apache.camel.processor.errorhandler")
                && Rejection.in(failure) != null;
        return quiet ? FilterReply.DENY : FilterReply.NEUTRAL;
    }
}
