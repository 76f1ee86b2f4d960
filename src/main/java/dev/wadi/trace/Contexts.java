package dev.wadi.trace;

import dev.wadi.log.Trace;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.propagation.W3CTraceContextPropagator;
import io.opentelemetry.context.Context;
import io.opentelemetry.context.propagation.TextMapGetter;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Between OpenTelemetry's context and the two W3C headers. It is always W3C, whatever propagators a service uses. */
public final class Contexts {
    private static final W3CTraceContextPropagator W3C = W3CTraceContextPropagator.getInstance();
    private static final TextMapGetter<Trace> GETTER = new TextMapGetter<>() {
        @Override
        @SuppressWarnings("deprecation") // Abstract in the older APIs that a service may bring.
        public Iterable<String> keys(Trace trace) {
            return W3C.fields();
        }

        @Override
        public @Nullable String get(@Nullable Trace trace, String key) {
            return trace == null ? null : trace.headers().get(key);
        }
    };

    private Contexts() {}

    /** The trace that this thread works in, if any. */
    public static @Nullable Trace current() {
        return of(Span.current());
    }

    public static @Nullable Trace of(Span span) {
        if (!span.getSpanContext().isValid()) {
            return null;
        }
        Map<String, String> headers = new HashMap<>(4);
        W3C.inject(Context.root().with(span), headers, (ignored, name, value) -> headers.put(name, value));
        return Trace.in(headers::get);
    }

    static Context parent(@Nullable Trace trace) {
        return trace == null ? Context.root() : W3C.extract(Context.root(), trace, GETTER);
    }
}
