package dev.wadi.trace;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.client.ClientConfig;
import dev.wadi.client.EventBuilder;
import dev.wadi.client.Identity;
import dev.wadi.client.Interest;
import dev.wadi.client.PubSubClient;
import dev.wadi.client.PubSubSubscriber;
import dev.wadi.log.Trace;
import dev.wadi.testing.Api;
import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Node;
import dev.wadi.testing.Programs;
import dev.wadi.testing.RouteFolder;
import dev.wadi.trace.Collector.Seen;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.api.trace.SpanContext;
import io.opentelemetry.exporter.otlp.http.trace.OtlpHttpSpanExporter;
import io.opentelemetry.sdk.OpenTelemetrySdk;
import io.opentelemetry.sdk.trace.SdkTracerProvider;
import io.opentelemetry.sdk.trace.export.SimpleSpanProcessor;
import java.io.File;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class TracingTest {
    private static final String ROUTE = """
            - route:
                id: invoice
                from:
                  uri: eventlog:invoice
                  parameters:
                    types: routed
                  steps:
                    - setHeader:
                        name: CamelCloudEventType
                        constant: invoiced
                    - to: eventlog:store
            """;

    private static Collector collector;
    private static Node node;
    private static OpenTelemetrySdk sdk;

    private final String traceId = UUID.randomUUID().toString().replace("-", "");
    private final String callerSpan = traceId.substring(16);
    private final String traceparent = "00-" + traceId + "-" + callerSpan + "-01";
    private final String tenant = Node.unique("t");
    private int published;

    @BeforeAll
    static void start() {
        collector = new Collector();
        node = new RouteFolder()
                .write("invoice.yaml", ROUTE)
                .start(
                        "wadi.nats.url",
                        natsUrl(),
                        "wadi.tracing.endpoint",
                        collector.url(),
                        "wadi.tracing.headers",
                        "api-key=a=b");
        var exporter = OtlpHttpSpanExporter.builder()
                .setEndpoint(collector.url() + "/v1/traces")
                .build();
        sdk = OpenTelemetrySdk.builder()
                .setTracerProvider(SdkTracerProvider.builder()
                        .addSpanProcessor(SimpleSpanProcessor.create(exporter))
                        .build())
                .build();
    }

    @AfterAll
    static void stop() {
        sdk.close();
        node.close();
        collector.close();
    }

    private static String natsUrl() {
        return NatsServer.shared().url().replace("//", "//ann:hunter2@");
    }

    private ClientConfig config(Node gateway, String transport) {
        return ClientConfig.of(Map.of(
                "eventing.transport", transport,
                "eventing.service-name", tenant,
                "eventing.environment", gateway.environment(),
                "eventing.nats.url", natsUrl(),
                "eventing.gateway.url", gateway.as(tenant).url(),
                "eventing.token", Node.token(tenant)));
    }

    @Test
    void oneTraceRunsFromTheRequestThroughNatsAndARouteToItsOwnPublish() throws Exception {
        long offset = Long.parseLong(node.as(tenant)
                .publish(Api.event("routed", "r1"), "traceparent", traceparent, "Idempotency-Key", "op1")
                .expect(201)
                .text("offset"));

        Seen request = collector.child(callerSpan, "POST " + Api.PUBLISH);
        Seen publish = collector.child(request.id(), "publish");
        Seen route = collector.child(publish.id(), "process invoice");
        Seen derived = collector.child(route.id(), "publish");

        assertThat(List.of(request, publish, route, derived))
                .allMatch(span -> span.trace().equals(traceId) && !span.failed());
        assertDescribes(publish, "routed");
        assertThat(NatsServer.shared()
                        .api()
                        .getMessage(node.stream(), offset)
                        .getHeaders()
                        .getFirst("traceparent"))
                .isEqualTo("00-" + traceId + "-" + publish.id() + "-01");
        assertThat(collector.apiKeys).containsExactly("a=b");
        assertThat(collector.spans).noneMatch(span -> span.name().contains("pubsub-reader"));
    }

    @Test
    void otherRequestsAreAnsweredAsWithoutTracing() {
        node.as(tenant).get("/nothing").expect(404);
        node.as(tenant).post("/nothing", "").expect(404);
    }

    @Test
    void aRefusedPublishIsAFailedSpan() {
        node.as(tenant)
                .publish(Api.event("t", "r"), "traceparent", traceparent, "Expected-Offset", "99")
                .expect(409);

        Seen request = collector.child(callerSpan, "POST " + Api.PUBLISH);
        Seen publish = collector.child(request.id(), "publish");

        assertThat(request.attributes()).containsEntry("http.response.status_code", "409");
        assertThat(publish.failed()).isTrue();
        assertThat(publish.attributes()).containsEntry("error.type", "CONFLICT");
    }

    @ParameterizedTest
    @ValueSource(strings = {"gateway", "nats"})
    void oneTraceRunsFromAServicesPublishIntoAHandler(String transport) throws Exception {
        SpanContext inHandler = publishAndHandle(config(node, transport).withOpenTelemetry(sdk));

        String parent = callerSpan;
        if (transport.equals("gateway")) {
            Seen sent = collector.child(callerSpan, "POST " + Api.PUBLISH);
            parent = collector.child(sent.id(), "POST " + Api.PUBLISH).id();
        }
        Seen publish = collector.child(parent, "publish");
        assertDescribes(publish, "placed");
        assertThat(collector.child(publish.id(), "process subscriber-" + tenant).id())
                .isEqualTo(inHandler.getSpanId());
        assertThat(inHandler.getTraceId()).isEqualTo(traceId);
    }

    @Test
    void withNoExporterTheTraceIsPassedOnAsItCame() throws Exception {
        try (Node plain = new Node()) {
            for (String transport : List.of("gateway", "nats")) {
                SpanContext inHandler = publishAndHandle(config(plain, transport));

                assertThat(Contexts.of(Span.wrap(inHandler))).isEqualTo(new Trace(traceparent, "shop=1"));
            }
        }
    }

    @Test
    void withNoExporterTheGatewayRunsWithoutOpenTelemetryOnItsClassPath() {
        String classpath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !entry.contains("opentelemetry"))
                .collect(Collectors.joining(File.pathSeparator));

        assertThat(Programs.run(
                        Programs.JAVA,
                        "-XX:TieredStopAtLevel=1",
                        "-Dlogback.configurationFile=dev/wadi/logback.xml",
                        "-cp",
                        classpath,
                        Untraced.class.getName(),
                        traceparent))
                .contains("delivered with " + traceparent);
    }

    /** A gateway's whole life, with one traced publish. */
    static final class Untraced {
        private Untraced() {}

        public static void main(String[] args) {
            try (Node plain = new Node()) {
                Api api = plain.newTenant();
                api.publish(Api.event("t", "r"), "traceparent", args[0]).expect(201);
                System.out.println("delivered with "
                        + api.history("").get(0).get("traceparent").asText());
            } finally {
                System.exit(0);
            }
        }
    }

    private SpanContext publishAndHandle(ClientConfig config) throws Exception {
        CompletableFuture<SpanContext> inHandler = new CompletableFuture<>();
        try (PubSubSubscriber subscriber = PubSubSubscriber.connect(config);
                PubSubClient client = PubSubClient.connect(config);
                var ignored = Contexts.parent(new Trace(traceparent, "shop=1")).makeCurrent()) {
            subscriber.subscribe(
                    Interest.in().forTenant(tenant),
                    event -> inHandler.complete(Span.current().getSpanContext()));
            client.publish(
                    Identity.token(Node.token(tenant)),
                    new EventBuilder("placed", "/shop")
                            .resource("r1")
                            .operation("op" + ++published)
                            .build());
            return inHandler.get(Programs.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        }
    }

    private void assertDescribes(Seen publish, String type) {
        assertThat(publish.attributes())
                .containsAllEntriesOf(Map.of(
                        "server.address",
                        "127.0.0.1",
                        "server.port",
                        "" + NatsServer.shared().port(),
                        "messaging.destination.name",
                        String.join(".", "events", node.environment(), tenant, type, "r1"),
                        "wadi.tenant",
                        tenant,
                        "wadi.resource",
                        "r1",
                        "wadi.operation",
                        "op1"));
        assertThat(collector.spans.toString()).doesNotContain("hunter2", "sig=");
    }
}
