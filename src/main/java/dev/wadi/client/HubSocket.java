package dev.wadi.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.event.Json;
import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;

/**
 * One SignalR connection, read by one thread. Nothing is taken from the network until that thread asks, so a slow handler
 * holds the gateway back and fills no queue. The stock client cannot do that.
 */
final class HubSocket implements AutoCloseable {
    static final int INVOCATION = 1;
    static final int COMPLETION = 3;

    private static final int CLOSE = 7;
    private static final String SEPARATOR = "\u001e";
    private static final int MAX_RECORD_CHARS = 64 << 20;
    private static final Duration TIMEOUT = Duration.ofSeconds(10);

    /** The gateway sends something every 15 seconds. */
    private static final Duration MAX_SILENCE = Duration.ofSeconds(40);

    /** The one piece of text that was asked for, and the reason why the connection ended. */
    private final BlockingQueue<Object> arrivals = new ArrayBlockingQueue<>(2);

    private final StringBuilder unread = new StringBuilder();
    private final WebSocket socket;
    private int start;
    private int searched;
    private boolean asked;
    private Duration silence = Duration.ZERO;

    HubSocket(HttpClient http, URI hub, String token) throws InterruptedException {
        socket = await(http.newWebSocketBuilder()
                .connectTimeout(TIMEOUT)
                .header("Authorization", Refusals.bearer(token))
                .buildAsync(hub, new Listener()));
    }

    void greet() throws InterruptedException {
        send(Map.of("protocol", "json", "version", 1));
    }

    /** The method's name is also the id of its completion. */
    void invoke(String method, Object argument) throws InterruptedException {
        send(Map.of("type", INVOCATION, "invocationId", method, "target", method, "arguments", List.of(argument)));
    }

    private void send(Map<String, Object> message) throws InterruptedException {
        await(socket.sendText(new String(Json.bytes(message), UTF_8) + SEPARATOR, true));
    }

    /**
     * Null if no whole message came in time.
     *
     * @throws Rejection when the connection has ended
     */
    @Nullable
    JsonNode next(Duration wait) throws InterruptedException {
        int end = unread.indexOf(SEPARATOR, searched);
        while (end < 0) {
            unread.delete(0, start);
            start = 0;
            searched = unread.length();
            if (!receive(wait)) {
                return null;
            }
            end = unread.indexOf(SEPARATOR, searched);
        }
        JsonNode message = Refusals.json(unread.substring(start, end).getBytes(UTF_8));
        start = end + 1;
        searched = start;
        if (!message.isObject()) {
            throw new Rejection(Reason.FAILED, "The hub sent a message that cannot be read.");
        }
        if (message.path("type").asInt() == CLOSE || (message.has("error") && !message.has("type"))) {
            throw Refusals.ofHub(message.path("error").asText());
        }
        return message;
    }

    private boolean receive(Duration wait) throws InterruptedException {
        if (unread.length() > MAX_RECORD_CHARS) {
            throw new Rejection(Reason.TOO_LARGE, "A hub message passed " + MAX_RECORD_CHARS + " characters.");
        }
        if (!asked) {
            asked = true;
            socket.request(1);
        }
        Object arrival = arrivals.poll(wait.toMillis(), TimeUnit.MILLISECONDS);
        if (arrival instanceof Rejection ended) {
            throw ended;
        }
        silence = arrival == null ? silence.plus(wait) : Duration.ZERO;
        if (silence.compareTo(MAX_SILENCE) > 0) {
            throw new Rejection(Reason.UNAVAILABLE, "The gateway has been silent for " + silence.toSeconds() + " s.");
        }
        if (arrival != null) {
            asked = false;
            unread.append(arrival);
        }
        return arrival != null;
    }

    @Override
    public void close() {
        socket.abort();
    }

    private static <T> T await(CompletableFuture<T> step) throws InterruptedException {
        try {
            return step.get(2 * TIMEOUT.toMillis(), TimeUnit.MILLISECONDS);
        } catch (ExecutionException | TimeoutException e) {
            throw Refusals.of(e);
        }
    }

    private final class Listener implements WebSocket.Listener {
        /** The default would ask for a first message. */
        @Override
        public void onOpen(WebSocket opened) {}

        @Override
        public @Nullable CompletionStage<?> onText(WebSocket from, CharSequence text, boolean last) {
            arrivals.add(text.toString());
            return null;
        }

        @Override
        public @Nullable CompletionStage<?> onClose(WebSocket from, int code, String reason) {
            arrivals.add(Refusals.ofHub(code + ": " + reason));
            return null;
        }

        @Override
        public void onError(WebSocket from, Throwable error) {
            arrivals.add(Refusals.of(error));
        }
    }
}
