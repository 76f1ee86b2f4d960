package dev.wadi.camel.http;

import dev.wadi.web.Gate;
import dev.wadi.web.Requests;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.HttpServerResponse;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.component.platform.http.PlatformHttpEndpoint;
import org.apache.camel.util.CollectionHelper;

/** What passes from a request into a route's message, and from that message into the answer. */
record HttpMessages(PlatformHttpEndpoint endpoint, Gate gate) {
    /** The only headers that a route can put in its answer, beside Content-Type. A request cannot supply them. */
    private static final List<String> ANSWER_HEADERS = List.of(
            "Location",
            "Link",
            "ETag",
            "Cache-Control",
            "Retry-After",
            "Content-Disposition",
            "Content-Security-Policy");

    private static final TreeSet<String> NOT_FROM_REQUEST = new TreeSet<>(String.CASE_INSENSITIVE_ORDER);

    static {
        NOT_FROM_REQUEST.addAll(ANSWER_HEADERS);
        NOT_FROM_REQUEST.addAll(
                List.of("Host", "Connection", "Content-Length", "Transfer-Encoding", "Expect", "Upgrade"));
    }

    void copyHeaders(RoutingContext context, Map<String, Object> headers) {
        HttpServerRequest http = context.request();
        for (Map.Entry<String, String> header : http.headers()) {
            copy(header.getKey(), header.getValue(), headers);
        }
        if (http.query() != null) {
            for (Map.Entry<String, String> parameter : Requests.parameters(http)) {
                String name = parameter.getKey();
                if (!http.headers().contains(name) && !name.equalsIgnoreCase(Exchange.CONTENT_TYPE)) {
                    copy(name, parameter.getValue(), headers);
                }
            }
        }
        if (endpoint.getPath().contains("{")) {
            headers.putAll(context.pathParams());
            headers.remove("*");
        }
        if (endpoint.isMatchOnUriPrefix()) {
            headers.put(Exchange.HTTP_PATH, context.normalizedPath());
        }
        headers.put(Exchange.HTTP_METHOD, http.method().name());
    }

    /** Camel's own headers steer its components, so a caller may not set them. */
    private void copy(String name, String value, Map<String, Object> headers) {
        boolean steers =
                name.regionMatches(true, 0, "Camel", 0, 5) || name.regionMatches(true, 0, "org.apache.camel", 0, 16);
        if (!steers && !gate.isSecret(name) && !NOT_FROM_REQUEST.contains(name)) {
            CollectionHelper.appendEntry(headers, name, value);
        }
    }

    /** @throws IllegalArgumentException if the route set a header that HTTP cannot carry */
    void send(RoutingContext context, Message result, int status, byte[] body) {
        HttpServerResponse response = context.response();
        response.setStatusCode(status).putHeader("Content-Type", contentType(context, result));
        for (String name : ANSWER_HEADERS) {
            String value = result.getHeader(name, String.class);
            if (value != null) {
                response.putHeader(name, value);
            }
        }
        response.end(Buffer.buffer(body));
    }

    /** The option {@code produces} yields to a type that the route set, and not to the request's own. */
    private String contentType(RoutingContext context, Message result) {
        String type = result.getHeader(Exchange.CONTENT_TYPE, String.class);
        String produces = endpoint.getProduces();
        if (produces != null && (type == null || type.equals(context.request().getHeader(Exchange.CONTENT_TYPE)))) {
            return Objects.requireNonNullElse(context.getAcceptableContentType(), produces.split(",", -1)[0].strip());
        }
        return type == null ? "text/plain; charset=utf-8" : type;
    }
}
