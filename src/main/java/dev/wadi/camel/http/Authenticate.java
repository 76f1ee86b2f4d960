package dev.wadi.camel.http;

import dev.wadi.auth.Caller;
import dev.wadi.event.Rejection;
import org.apache.camel.AsyncCallback;
import org.apache.camel.Exchange;
import org.apache.camel.support.AsyncProcessorSupport;

/** The step that checks a request's token. As a route's first step, it refuses a stranger before the body is read. */
public final class Authenticate extends AsyncProcessorSupport implements NonBlocking {
    public static final String NAME = "authenticate";

    /** The exchange property that holds the {@link Caller}. No header or parameter can reach it. */
    public static final String CALLER = "WadiCaller";

    public static Caller caller(Exchange exchange) {
        if (exchange.getProperty(CALLER) instanceof Caller caller) {
            return caller;
        }
        throw new IllegalStateException("The route " + exchange.getFromRouteId() + " lacks the step '" + NAME + "'");
    }

    @Override
    public boolean process(Exchange exchange, AsyncCallback callback) {
        HttpCall call = HttpCall.of(exchange);
        if (call == null) {
            exchange.setException(new Rejection(Rejection.Reason.UNAUTHENTICATED, "Only an HTTP request has a token."));
            callback.done(true);
            return true;
        }
        return Await.then(exchange, call.authenticate(), caller -> exchange.setProperty(CALLER, caller), callback);
    }
}
