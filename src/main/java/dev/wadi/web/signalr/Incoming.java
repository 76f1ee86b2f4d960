package dev.wadi.web.signalr;

import static dev.wadi.event.Rejection.invalid;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.event.Json;
import dev.wadi.event.Rejection;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** A message from a client. Whatever is wrong with it is thrown as a {@link Rejection}. */
record Incoming(JsonNode json) {
    private static final int LATEST_VERSION = 2;

    static Incoming parse(byte[] record) {
        JsonNode json;
        try {
            json = Json.MAPPER.readTree(record);
        } catch (IOException e) {
            json = null;
        }
        if (json == null || !json.isObject()) {
            throw invalid("message", "A message must be one JSON object, followed by 0x1E.");
        }
        return new Incoming(json);
    }

    void requireHandshake() {
        JsonNode version = json.path("version");
        if (!json.path("protocol").asText().equalsIgnoreCase("json")
                || !version.isInt()
                || version.intValue() < 0
                || version.intValue() > LATEST_VERSION) {
            throw invalid("protocol", "This hub speaks JSON only. Begin with {\"protocol\":\"json\",\"version\":1}.");
        }
    }

    int type() {
        if (!json.path("type").isInt()) {
            throw invalid("type", "A message needs a number as its 'type': 1 for a call.");
        }
        return json.path("type").intValue();
    }

    /** Null if the client awaits no completion. */
    @Nullable
    String invocationId() {
        JsonNode id = json.path("invocationId");
        return id.isTextual() || id.isNumber() ? id.asText() : null;
    }

    String target() {
        return json.path("target").asText();
    }

    /** Every method of the hub takes one. */
    JsonNode argument() {
        JsonNode arguments = json.path("arguments");
        if (!arguments.isArray() || arguments.size() != 1) {
            throw invalid("arguments", Rejection.quote(target()) + " takes exactly one argument.");
        }
        return arguments.get(0);
    }
}
