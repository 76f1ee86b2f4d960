package dev.wadi;

import dev.wadi.consume.Handler;
import dev.wadi.log.EventLog;
import dev.wadi.log.EventWriter;
import dev.wadi.log.Trace;
import dev.wadi.log.jetstream.JetStreamLog;
import dev.wadi.settings.Key;
import dev.wadi.settings.Settings;
import dev.wadi.trace.Contexts;
import dev.wadi.trace.Tracing;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.sdk.resources.Resource;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.BatchSpanProcessor;
import io.opentelemetry.sdk.trace.samplers.Sampler;
import io.vertx.core.MultiMap;
import io.vertx.core.http.HttpMethod;
import io.vertx.ext.web.RoutingContext;
import java.net.URI;
import java.time.Duration;
import java.util.concurrent.TimeUnit;
import java.util.regex.Pattern;

/** The gateway's spans, sent over OTLP. Without an endpoint there is none of this, and OpenTelemetry is never loaded. */
final class Telemetry implements AutoCloseable {
    /** Past this many unsent spans, new ones are dropped. Nothing waits for the collector. */
    private static final int MAX_QUEUED_SPANS = 8192;

    /** The deliver route's consumer, which would add a span to each event on every node. */
    private static final String FEED = "pubsub-reader";

    private static final Pattern PUBLISH_PATHS =
            Pattern.compile("/api/eventing/event|/console/api/event|/api/pubsub/eventing/impersonated-event");

    private final SdkTracerProvider provider;
    private final Tracing tracing;

    Telemetry(Settings settings, URI endpoint) {
        var exporter = OtlpHttpSpanExporter.builder()
                .setEndpoint(
                        endpoint.getPath().length() > 1
                                ? endpoint.toString()
                                : endpoint.resolve("/v1/traces").toString());
        for (String header : settings.get(Key.TRACING_HEADERS)) {
            String[] parts = header.split("=", 2);
            exporter.addHeader(parts[0], parts[1]);
        }
        provider = SdkTracerProvider.builder()
                .setResource(Resource.getDefault().toBuilder()
                        .put("service.name", settings.get(Key.TRACING_SERVICE))
                        .put("service.instance.id", settings.node())
                        .put("deployment.environment.name", settings.get(Key.ENVIRONMENT))
                        .build())
                .setSampler(Sampler.parentBased(Sampler.traceIdRatioBased(settings.get(Key.TRACING_RATIO))))
                .addSpanProcessor(BatchSpanProcessor.builder(exporter.build())
                        .setMaxQueueSize(MAX_QUEUED_SPANS)
                        .setScheduleDelay(Duration.ofSeconds(1))
                        .build())
                .build();
        tracing = new Tracing(provider);
    }

    EventWriter watch(EventWriter writer, EventLog log) {
        return log instanceof JetStreamLog nats
                ? tracing.watch(writer, "nats", nats::server)
                : tracing.watch(writer, log.name(), () -> null);
    }

    Handler watch(String consumer, Handler route) {
        return consumer.equals(FEED) ? route : tracing.watch(consumer, route);
    }

    /** Makes a publish request a span, which its route then finds in the request's headers. */
    void watch(RoutingContext request) {
        String path = request.normalizedPath();
        if (request.request().method().equals(HttpMethod.POST)
                && PUBLISH_PATHS.matcher(path).matches()) {
            MultiMap headers = request.request().headers();
            Span span =
                    tracing.post(SpanKind.SERVER, path, null, Trace.in(name -> String.join(",", headers.getAll(name))));
            Trace trace = Contexts.of(span);
            if (trace != null) {
                headers.remove(Trace.STATE);
                trace.headers().forEach(headers::set);
            }
            request.addEndHandler(ended -> {
                if (ended.succeeded()) {
                    int status = request.response().getStatusCode();
                    Tracing.answered(span, status, status >= 500);
                } else {
                    Tracing.end(span, ended.cause());
                }
            });
        }
        request.next();
    }

    /** Sends what is queued, if the collector takes it in time. */
    @Override
    public void close() {
        provider.shutdown().join(3, TimeUnit.SECONDS);
    }
}
