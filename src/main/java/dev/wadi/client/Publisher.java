package dev.wadi.client;

import dev.wadi.auth.Caller;
import dev.wadi.auth.SasToken;
import dev.wadi.event.Event;
import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import dev.wadi.log.Condition;
import dev.wadi.log.Trace;
import dev.wadi.trace.Contexts;
import dev.wadi.trace.Tracing;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Chooses each publish's path. */
final class Publisher implements PubSubClient {
    private static final int MAX_BATCH = 1000;

    private final Window window = new Window();
    private final RestPath rest;
    private final @Nullable DirectPath direct;

    Publisher(ClientConfig config) throws IOException, InterruptedException {
        if (!config.isDirect()) {
            config.require(ClientConfig.GATEWAY_URL, "with " + ClientConfig.TRANSPORT + "=gateway");
        }
        Tracing tracing = config.tracing();
        this.rest = new RestPath(config, tracing, window);
        this.direct = config.isDirect() ? new DirectPath(config, tracing, window) : null;
    }

    @Override
    public CompletableFuture<List<Published>> publishAsync(
            Identity who, List<Event> events, @Nullable Condition condition) {
        try {
            if (events.size() > MAX_BATCH) {
                throw new Rejection(Reason.TOO_LARGE, "A batch holds at most " + MAX_BATCH + " events. Split it.");
            }
            Trace trace = Contexts.current();
            Caller caller = direct == null || anyTransient(events) ? null : trusted(who);
            return direct == null || caller == null
                    ? rest.publish(who, events, condition, trace)
                    : direct.publish(caller, events, condition, trace);
        } catch (RuntimeException e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    static boolean anyTransient(List<Event> events) {
        for (Event event : events) {
            if (event.isTransient()) {
                return true;
            }
        }
        return false;
    }

    private static @Nullable Caller trusted(Identity who) {
        return who instanceof Identity.Named named
                ? named.caller()
                : claimed(((Identity.Bearer) who).tokens().get());
    }

    /** What a SAS token claims, unverified. Null for a token that only the gateway can judge. */
    static @Nullable Caller claimed(String token) {
        try {
            return SasToken.read(token).requireUnexpired();
        } catch (Rejection e) {
            return null;
        }
    }

    @Override
    public void close() {
        window.close();
        if (direct != null) {
            direct.close();
        }
    }
}
