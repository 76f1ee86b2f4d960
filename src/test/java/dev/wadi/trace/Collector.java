package dev.wadi.trace;

import static dev.wadi.testing.Programs.eventually;
import static dev.wadi.testing.Programs.unchecked;

import com.google.protobuf.ByteString;
import com.sun.net.httpserver.HttpServer;
import io.opentelemetry.proto.collector.trace.v1.ExportTraceServiceRequest;
import io.opentelemetry.proto.common.v1.KeyValue;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;

/** An OTLP/HTTP receiver on loopback. */
final class Collector implements AutoCloseable {
    record Seen(String name, String trace, String id, String parent, boolean failed, Map<String, String> attributes) {}

    final List<Seen> spans = new CopyOnWriteArrayList<>();
    final Set<String> apiKeys = ConcurrentHashMap.newKeySet();
    private final HttpServer server =
            unchecked(() -> HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0));

    Collector() {
        server.createContext("/v1/traces", exchange -> {
            apiKeys.addAll(exchange.getRequestHeaders().getOrDefault("api-key", List.of()));
            for (var resource : ExportTraceServiceRequest.parseFrom(exchange.getRequestBody())
                    .getResourceSpansList()) {
                resource.getScopeSpansList().stream()
                        .flatMap(scope -> scope.getSpansList().stream())
                        .forEach(span -> spans.add(new Seen(
                                span.getName(),
                                hex(span.getTraceId()),
                                hex(span.getSpanId()),
                                hex(span.getParentSpanId()),
                                span.getStatus().getCodeValue() == 2,
                                span.getAttributesList().stream()
                                        .collect(Collectors.toMap(KeyValue::getKey, Collector::text)))));
            }
            exchange.sendResponseHeaders(200, -1);
            exchange.close();
        });
        server.start();
    }

    String url() {
        return "http://127.0.0.1:" + server.getAddress().getPort();
    }

    /** Waits for a span of this name under that one. */
    Seen child(String parent, String name) {
        return eventually()
                .until(
                        () -> spans.stream()
                                .filter(span -> span.parent().equals(parent)
                                        && span.name().equals(name))
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    private static String text(KeyValue pair) {
        return pair.getValue().hasIntValue()
                ? "" + pair.getValue().getIntValue()
                : pair.getValue().getStringValue();
    }

    private static String hex(ByteString bytes) {
        return HexFormat.of().formatHex(bytes.toByteArray());
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
