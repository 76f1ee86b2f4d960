package dev.wadi.testing;

import static dev.wadi.testing.Programs.unchecked;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.event.Json;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpHeaders;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** A gateway's port as one caller uses it, through the JDK's own client. A null token sends none. */
public record Api(String url, String token) {
    public static final String PUBLISH = "/api/eventing/event";
    public static final String EVENTS = "/api/eventing/events";
    public static final HttpClient HTTP = HttpClient.newHttpClient();

    public record Reply(int status, HttpHeaders headers, String body) {
        public JsonNode json() {
            return unchecked(() -> Json.MAPPER.readTree(body));
        }

        public String text(String member) {
            return json().path(member).asText(null);
        }

        public String header(String name) {
            return headers.firstValue(name).orElse(null);
        }

        public Reply expect(int expected) {
            assertThat(status).as(body).isEqualTo(expected);
            return this;
        }
    }

    /** A short-form event. */
    public static String event(String type, String resource) {
        return "{\"type\":\"%s\",\"source\":\"/test\",\"resourceid\":\"%s\"}".formatted(type, resource);
    }

    /** Headers come as name, value, name, value. */
    public CompletableFuture<Reply> sendAsync(String method, String path, byte[] body, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(url + path))
                .timeout(Programs.PATIENCE)
                .method(
                        method,
                        body == null
                                ? HttpRequest.BodyPublishers.noBody()
                                : HttpRequest.BodyPublishers.ofByteArray(body));
        if (token != null) {
            request.header("Authorization", "Bearer " + token);
        }
        if (headers.length > 0) {
            request.headers(headers);
        }
        return HTTP.sendAsync(request.build(), HttpResponse.BodyHandlers.ofString())
                .thenApply(response -> new Reply(response.statusCode(), response.headers(), response.body()));
    }

    public Reply send(String method, String path, byte[] body, String... headers) {
        return sendAsync(method, path, body, headers).join();
    }

    public Reply get(String path, String... headers) {
        return send("GET", path, null, headers);
    }

    public Reply post(String path, String body, String... headers) {
        return send("POST", path, body.getBytes(StandardCharsets.UTF_8), headers);
    }

    public Reply publish(String body, String... headers) {
        return post(PUBLISH, body, headers);
    }

    /** Stores one event and gives its offset. */
    public long store(String type, String resource) {
        return Long.parseLong(publish(event(type, resource)).expect(201).text("offset"));
    }

    public void publishTransient(String type) {
        publish("{\"type\":\"%s\",\"source\":\"/test\",\"istransient\":true}".formatted(type))
                .expect(202);
    }

    /** Stores a batch of events with so many characters of data each, and gives their offsets. */
    public List<Long> storeMany(int count, int dataChars) {
        String event = "{\"type\":\"many\",\"source\":\"/test\",\"data\":\"" + "x".repeat(dataChars) + "\"}";
        String batch = IntStream.range(0, count).mapToObj(i -> event).collect(Collectors.joining(",", "[", "]"));
        return offsets(publish(batch).expect(200).json());
    }

    /** The first page of history. */
    public List<JsonNode> history(String query) {
        List<JsonNode> events = new ArrayList<>();
        get(EVENTS + "?" + query).expect(200).json().forEach(events::add);
        return events;
    }

    public static List<Long> offsets(Iterable<JsonNode> events) {
        List<Long> offsets = new ArrayList<>();
        events.forEach(event -> offsets.add(Long.parseLong(event.get("offset").textValue())));
        return offsets;
    }

    public WebSocketClient webSocket(String query) {
        return new WebSocketClient(this, query);
    }
}
