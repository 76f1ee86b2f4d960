package dev.wadi.testing;

import static dev.wadi.testing.Programs.unchecked;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.event.Json;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;

/** What a subscribing client has received, over any protocol. */
public abstract class Subscriber implements AutoCloseable {
    private final BlockingQueue<String> received = new LinkedBlockingQueue<>();

    /** Completed with the close code, or with 0 where the protocol has none. */
    protected final CompletableFuture<Integer> closed = new CompletableFuture<>();

    protected void receive(String json) {
        received.add(json);
    }

    /** Stops taking bytes from the socket, where the client allows that. */
    public void pause() {
        throw new UnsupportedOperationException();
    }

    public void resume() {
        throw new UnsupportedOperationException();
    }

    @Override
    public abstract void close();

    public boolean isClosed() {
        return closed.isDone();
    }

    /** The next message as it came, or null if none comes in time. */
    public String poll(Duration wait) {
        return unchecked(() -> received.poll(wait.toMillis(), TimeUnit.MILLISECONDS));
    }

    /** The next event or notice, as it came. */
    public String nextText() {
        String text = poll(Programs.PATIENCE);
        assertThat(text)
                .as("the next message (closed: %s)", closed.getNow(null))
                .isNotNull();
        return text;
    }

    /** The next event or notice but for checkpoints, which may come at any time. */
    public JsonNode next() {
        return nextExcept("wadi.checkpoint");
    }

    /** The next message, which must be of this type. */
    public JsonNode expect(String type) {
        JsonNode message = nextExcept(type.equals("wadi.checkpoint") ? "" : "wadi.checkpoint");
        assertThat(message.get("type").asText()).as(message.toString()).isEqualTo(type);
        return message;
    }

    /** Takes the two notices with which a subscription to new events begins. */
    public Subscriber live() {
        expect("wadi.subscribed");
        expect("wadi.caughtup");
        return this;
    }

    /** The offsets of the next events. No gap or reset may come between them. */
    public List<Long> offsets(int count) {
        List<Long> offsets = new ArrayList<>();
        while (offsets.size() < count) {
            JsonNode message = nextExcept("wadi.(checkpoint|subscribed|caughtup)");
            assertThat(message.get("type").asText()).doesNotStartWith("wadi.");
            offsets.add(Long.parseLong(message.get("offset").textValue()));
        }
        return offsets;
    }

    public int closeCode() {
        return unchecked(() -> closed.get(Programs.PATIENCE.toSeconds(), TimeUnit.SECONDS));
    }

    private JsonNode nextExcept(String types) {
        while (true) {
            String text = nextText();
            JsonNode message = unchecked(() -> Json.MAPPER.readTree(text));
            if (!message.get("type").asText().matches(types)) {
                return message;
            }
        }
    }
}
