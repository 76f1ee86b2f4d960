package dev.wadi.camel.steps;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonPointer;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import dev.wadi.event.Json;
import dev.wadi.event.Rejection;
import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.Processor;

/**
 * Replaces the values at some JSON pointers, in which {@code *} stands for any member or index. Every other character of
 * the body stays as it was, which no step that builds a tree can promise.
 */
final class Redact implements Processor {
    private static final String MASK = "\"[redacted]\"";

    @Override
    public void process(Exchange exchange) throws IOException {
        List<JsonPointer> fields = Arrays.stream(
                        Steps.option(exchange, "redact", "fields").split(","))
                .map(field -> JsonPointer.compile(field.strip()))
                .toList();
        Message message = exchange.getMessage();
        String json = message.getBody(String.class);
        if (json == null) {
            return;
        }
        try {
            String redacted = redact(json, fields);
            message.setBody(message.getBody() instanceof byte[] ? redacted.getBytes(UTF_8) : redacted);
        } catch (JsonProcessingException e) {
            throw Rejection.invalid("data", "The data must be JSON, so that fields in it can be redacted.");
        }
    }

    static String redact(String json, List<JsonPointer> fields) throws IOException {
        StringBuilder redacted = new StringBuilder();
        int copied = 0;
        try (JsonParser parser = Json.MAPPER.createParser(json.toCharArray())) {
            for (JsonToken token = parser.nextToken(); token != null; token = parser.nextToken()) {
                if (token.isScalarValue() || token.isStructStart()) {
                    JsonPointer path = parser.getParsingContext().pathAsPointer();
                    if (fields.stream().anyMatch(field -> matches(field, path))) {
                        int start = (int) parser.currentTokenLocation().getCharOffset();
                        parser.skipChildren().finishToken();
                        redacted.append(json, copied, start).append(MASK);
                        copied = (int) parser.currentLocation().getCharOffset();
                    }
                }
            }
        }
        return redacted.append(json, copied, json.length()).toString();
    }

    private static boolean matches(JsonPointer field, JsonPointer path) {
        if (field.matches() || path.matches()) {
            return field.matches() && path.matches();
        }
        return (field.matchesProperty("*") || field.matchesProperty(path.getMatchingProperty()))
                && matches(field.tail(), path.tail());
    }
}
