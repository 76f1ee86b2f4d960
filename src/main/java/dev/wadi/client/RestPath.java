package dev.wadi.client;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.auth.Caller;
import dev.wadi.event.Event;
import dev.wadi.event.MediaType;
import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import dev.wadi.event.Text;
import dev.wadi.log.Condition;
import dev.wadi.log.Trace;
import dev.wadi.trace.Contexts;
import dev.wadi.trace.Tracing;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanKind;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.ConnectException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpConnectTimeoutException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.Executor;
import java.util.concurrent.TimeUnit;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Publishes through the gateway. Every try sends the same bytes, so a retry is at worst a duplicate. */
final class RestPath {
    private static final String PUBLISH = "/api/eventing/event";
    private static final String IMPERSONATE = "/api/pubsub/eventing/impersonated-event";
    private static final int MAX_CONNECTIONS = 64;

    /** Longer than the gateway's own retries. */
    private static final Duration TIMEOUT = Duration.ofSeconds(30);

    private static final List<Duration> BACKOFF =
            List.of(Duration.ofMillis(250), Duration.ofSeconds(1), Duration.ofSeconds(3), Duration.ofSeconds(7));

    /** The JDK's sendAsync answers on the common pool, which the caller's own stages may have filled. */
    private static final Executor OWN_THREAD = Thread::startVirtualThread;

    private final ClientConfig config;
    private final Tracing tracing;
    private final Window window;
    private @Nullable HttpClient http;

    RestPath(ClientConfig config, Tracing tracing, Window window) {
        this.config = config;
        this.tracing = tracing;
        this.window = window;
    }

    CompletableFuture<List<Published>> publish(
            Identity who, List<Event> events, @Nullable Condition condition, @Nullable Trace trace) {
        URI uri;
        Supplier<String> tokens;
        if (who instanceof Identity.Named named) {
            String purpose = "to publish through the gateway for a named tenant";
            uri = URI.create(config.url(ClientConfig.INTERNAL_URL, purpose) + IMPERSONATE + query(named.caller()));
            tokens = config.tokens(purpose);
        } else {
            String purpose = "for a transient event, and for a token without 'cid' or with a missing or past 'ex'";
            uri = URI.create(config.url(ClientConfig.GATEWAY_URL, purpose) + PUBLISH);
            tokens = ((Identity.Bearer) who).tokens();
        }
        byte[] body = body(events);
        HttpRequest.Builder request = HttpRequest.newBuilder(uri)
                .timeout(TIMEOUT)
                .header("Content-Type", events.size() == 1 ? MediaType.STRUCTURED : MediaType.BATCH)
                .POST(HttpRequest.BodyPublishers.ofByteArray(body));
        if (condition != null) {
            request.header(Condition.OFFSET_HEADER, Long.toString(condition.offset()))
                    .header(Condition.SCOPE_HEADER, condition.scope().toString());
        }
        Call call = new Call(uri, request, tokens, trace, !Publisher.anyTransient(events));
        return window.send(Math.max(body.length, Window.BYTES / MAX_CONNECTIONS), () -> call.attempt(0));
    }

    /** Made on first use, which a service on the direct path may never have. */
    private synchronized HttpClient http() {
        if (http == null) {
            http = config.newHttpClient();
        }
        return http;
    }

    private HttpResponse<byte[]> send(HttpRequest request) {
        try {
            return http().send(request, HttpResponse.BodyHandlers.ofByteArray());
        } catch (IOException e) {
            throw new CompletionException(e);
        } catch (InterruptedException e) {
            throw Window.interrupted();
        }
    }

    private static String query(Caller caller) {
        return "?customerId=" + Text.percentEncode(caller.tenant())
                + "&userId=" + Text.percentEncode(Objects.requireNonNullElse(caller.user(), ""))
                + "&projectId=" + Text.percentEncode(Objects.requireNonNullElse(caller.project(), ""));
    }

    private static byte[] body(List<Event> events) {
        if (events.size() == 1) {
            return events.get(0).toJson();
        }
        ByteArrayOutputStream batch = new ByteArrayOutputStream();
        batch.write('[');
        for (Event event : events) {
            if (batch.size() > 1) {
                batch.write(',');
            }
            batch.writeBytes(event.toJson());
        }
        batch.write(']');
        return batch.toByteArray();
    }

    private static List<Published> read(HttpResponse<byte[]> response) {
        JsonNode json = Refusals.json(response.body());
        if (response.statusCode() / 100 != 2) {
            throw Refusals.ofProblem(response.statusCode(), json);
        }
        List<Published> published = new ArrayList<>();
        for (JsonNode answer : json.isArray() ? json : List.of(json)) {
            if (!answer.has("id")) {
                throw new Rejection(
                        Reason.FAILED, "The answer is not a Wadi gateway's. Check " + ClientConfig.GATEWAY_URL + ".");
            }
            published.add(new Published(
                    answer.path("id").asText(),
                    answer.path("epoch").asText(),
                    answer.path("offset").asLong(),
                    answer.path("duplicate").asBoolean()));
        }
        return List.copyOf(published);
    }

    private final class Call {
        private final URI uri;
        private final HttpRequest.Builder template;
        private final Supplier<String> tokens;
        private final @Nullable Trace parent;
        private final boolean repeatable;

        /** @param repeatable false if a second copy would be delivered, as a transient event's is */
        Call(
                URI uri,
                HttpRequest.Builder template,
                Supplier<String> tokens,
                @Nullable Trace parent,
                boolean repeatable) {
            this.uri = uri;
            this.template = template;
            this.tokens = tokens;
            this.parent = parent;
            this.repeatable = repeatable;
        }

        CompletableFuture<List<Published>> attempt(int retries) {
            HttpRequest.Builder request = template.copy().header("Authorization", Refusals.bearer(tokens.get()));
            Span span = tracing.post(SpanKind.CLIENT, uri.getPath(), uri.getRawAuthority(), parent);
            Trace trace = Contexts.of(span);
            if (trace != null) {
                trace.headers().forEach(request::header);
            }
            return CompletableFuture.supplyAsync(() -> send(request.build()), OWN_THREAD)
                    .whenComplete((response, failure) -> {
                        if (failure == null) {
                            Tracing.answered(span, response.statusCode(), response.statusCode() >= 400);
                        } else {
                            Tracing.end(span, Refusals.of(failure));
                        }
                    })
                    .thenApply(RestPath::read)
                    .exceptionallyCompose(failure -> retry(failure, retries));
        }

        private CompletableFuture<List<Published>> retry(Throwable failure, int retries) {
            Rejection rejection = Refusals.of(failure);
            boolean neverArrived = failure.getCause() instanceof ConnectException
                    || failure.getCause() instanceof HttpConnectTimeoutException;
            if (!rejection.reason().retryable() || retries == BACKOFF.size() || !(repeatable || neverArrived)) {
                return CompletableFuture.failedFuture(rejection);
            }
            return CompletableFuture.supplyAsync(
                            () -> retries + 1,
                            CompletableFuture.delayedExecutor(
                                    BACKOFF.get(retries).toMillis(), TimeUnit.MILLISECONDS, OWN_THREAD))
                    .thenCompose(this::attempt);
        }
    }
}
