package dev.wadi.trace;

import dev.wadi.consume.Handler;
import dev.wadi.consume.Loss;
import dev.wadi.event.Event;
import dev.wadi.event.Rejection;
import dev.wadi.log.Entry;
import dev.wadi.log.EventWriter;
import dev.wadi.log.Outgoing;
import dev.wadi.log.Trace;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanBuilder;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.api.trace.StatusCode;
import io.opentelemetry.api.trace.Tracer;
import io.opentelemetry.api.trace.TracerProvider;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** Wadi's spans. They carry no event data, no token and no credentials. */
public final class Tracing {
    /** Takes what follows a URL's credentials, which may themselves hold any character. */
    private static final Pattern SERVER = Pattern.compile("(?:.*@|.*://)?\\[?([^/]*?)]?(?::(\\d{1,5}))?(?:/.*)?");

    /** What runs inside a span, and is given that span's trace. */
    public interface Work {
        void run(@Nullable Trace trace) throws Exception;
    }

    private final Tracer tracer;
    private final boolean records;

    public Tracing(TracerProvider provider) {
        this.tracer = provider.get("dev.wadi");
        this.records = !provider.equals(TracerProvider.noop());
    }

    /**
     * Makes each event's publish a span, and stores that span as the event's trace.
     *
     * @param system the back end's name
     * @param server the URL of the server in use, or null if there is none
     */
    public EventWriter watch(EventWriter writer, String system, Supplier<@Nullable String> server) {
        if (!records) {
            return writer;
        }
        return events -> {
            List<Span> spans = new ArrayList<>(events.size());
            List<Outgoing> traced = new ArrayList<>(events.size());
            for (Outgoing event : events) {
                Span span = publish(event, system, server);
                spans.add(span);
                traced.add(event.under(Contexts.of(span)));
            }
            return writer.append(traced).whenComplete((receipts, failure) -> {
                for (int i = 0; i < spans.size(); i++) {
                    if (failure == null) {
                        spans.get(i)
                                .setAttribute("wadi.offset", receipts.get(i).offset())
                                .setAttribute("wadi.duplicate", receipts.get(i).duplicate());
                    }
                    end(spans.get(i), failure);
                }
            });
        };
    }

    private Span publish(Outgoing event, String system, Supplier<@Nullable String> server) {
        SpanBuilder builder =
                tracer.spanBuilder("publish").setSpanKind(SpanKind.PRODUCER).setParent(Contexts.parent(event.trace()));
        Trace own = Trace.in(event.event()::get);
        if (own != null && !own.equals(event.trace())) {
            builder.addLink(Span.fromContext(Contexts.parent(own)).getSpanContext());
        }
        Span span = builder.startSpan();
        if (span.isRecording()) {
            span.setAttribute("messaging.system", system)
                    .setAttribute("messaging.operation.type", "send")
                    .setAttribute("messaging.destination.name", event.subject());
            describe(span, event.event());
            locate(span, server.get());
        }
        return span;
    }

    /** Makes each delivery a span, which the handler finds in its entry's headers. */
    public Handler watch(String consumer, Handler handler) {
        return new Handler() {
            @Override
            public void handle(Entry entry, int attempt) throws Exception {
                process(
                        consumer,
                        entry.event(),
                        Trace.in(entry.headers()::get),
                        attempt,
                        trace -> handler.handle(trace == null ? entry : under(trace, entry), attempt));
            }

            @Override
            public void missed(Loss loss) {
                handler.missed(loss);
            }
        };
    }

    private static Entry under(Trace trace, Entry entry) {
        Map<String, String> headers = trace.headers();
        return new Entry(
                entry.epoch(),
                entry.offset(),
                entry.event(),
                name -> headers.getOrDefault(name, entry.headers().get(name)));
    }

    /** One attempt to handle an event. Without an SDK, the work still runs in the event's trace. */
    public void process(String consumer, Event event, @Nullable Trace parent, int attempt, Work work) throws Exception {
        Span span = tracer.spanBuilder("process " + consumer)
                .setSpanKind(SpanKind.CONSUMER)
                .setParent(Contexts.parent(parent))
                .startSpan();
        if (span.isRecording()) {
            span.setAttribute("messaging.operation.type", "process")
                    .setAttribute("messaging.consumer.group.name", consumer)
                    .setAttribute("wadi.attempt", attempt);
            describe(span, event);
        }
        try (var ignored = span.makeCurrent()) {
            work.run(Contexts.of(span));
            span.end();
        } catch (Throwable failure) {
            end(span, failure);
            throw failure;
        }
    }

    /** Begins one side of a POST. The caller ends it with {@link #answered} or {@link #end}. */
    public Span post(SpanKind side, String path, @Nullable String server, @Nullable Trace parent) {
        Span span = tracer.spanBuilder("POST " + path)
                .setSpanKind(side)
                .setParent(Contexts.parent(parent))
                .setAttribute("http.request.method", "POST")
                .setAttribute("url.path", path)
                .startSpan();
        if (span.isRecording()) {
            locate(span, server);
        }
        return span;
    }

    /** @param failed a refusal is the client's failure, and not the server's */
    public static void answered(Span span, int status, boolean failed) {
        span.setAttribute("http.response.status_code", status);
        if (failed) {
            span.setStatus(StatusCode.ERROR).setAttribute("error.type", Integer.toString(status));
        }
        span.end();
    }

    /** Only the kind of a failure is kept, as its message may quote the event. */
    public static void end(Span span, @Nullable Throwable failure) {
        if (failure != null) {
            Rejection rejection = Rejection.in(failure);
            span.setStatus(StatusCode.ERROR)
                    .setAttribute(
                            "error.type",
                            rejection == null
                                    ? failure.getClass().getName()
                                    : rejection.reason().name());
        }
        span.end();
    }

    private static void describe(Span span, Event event) {
        span.setAttribute("cloudevents.event_id", event.id())
                .setAttribute("cloudevents.event_type", event.type())
                .setAttribute("wadi.tenant", event.tenant());
        if (!event.resource().isEmpty()) {
            span.setAttribute("wadi.resource", event.resource());
        }
        if (!event.operation().isEmpty()) {
            span.setAttribute("wadi.operation", event.operation());
        }
    }

    private static void locate(Span span, @Nullable String url) {
        Matcher parts = url == null ? null : SERVER.matcher(url);
        if (parts != null && parts.matches()) {
            span.setAttribute("server.address", parts.group(1));
            if (parts.group(2) != null) {
                span.setAttribute("server.port", Long.parseLong(parts.group(2)));
            }
        }
    }
}
