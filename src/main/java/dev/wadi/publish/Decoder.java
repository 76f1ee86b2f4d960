package dev.wadi.publish;

import dev.wadi.event.Attributes;
import dev.wadi.event.Data;
import dev.wadi.event.Event;
import dev.wadi.event.EventParser;
import dev.wadi.event.EventParser.Events;
import dev.wadi.event.MediaType;
import dev.wadi.event.Rejection;
import dev.wadi.event.Text;
import dev.wadi.log.Condition;
import dev.wadi.log.Trace;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Reads a publish request in any of its four forms. */
public final class Decoder {
    private static final String PREFIX = "ce-";
    private static final String IDEMPOTENCY_KEY = "Idempotency-Key";

    /** Every event gets a copy, so a long key would make a small batch a large one. */
    private static final int MAX_BATCH_KEY_CHARS = 512;

    private final EventParser parser;

    public Decoder(EventParser parser) {
        this.parser = parser;
    }

    /** @param headers keyed in any letter case; a header that was sent twice is a list */
    public Publication decode(Map<String, Object> headers, byte[] body) {
        String encoding = header(headers, "Content-Encoding");
        if (encoding != null && !encoding.equalsIgnoreCase("identity")) {
            throw Rejection.invalid("Content-Encoding", "Compressed bodies are not accepted. Send the body as it is.");
        }
        String contentType = header(headers, "Content-Type");
        Events events = switch (MediaType.essence(contentType)) {
            case MediaType.STRUCTURED -> new Events(List.of(parser.structured(body)), false);
            case MediaType.BATCH -> new Events(parser.batch(body), true);
            default ->
                headers.containsKey(PREFIX + Attributes.SPECVERSION)
                        ? new Events(List.of(binary(headers, contentType, body)), false)
                        : parser.shortForm(body);
        };
        String key = header(headers, IDEMPOTENCY_KEY);
        return new Publication(
                key == null || key.isBlank() ? events.list() : withOperation(events, unquote(key)),
                events.batch(),
                Trace.of(joined(headers, Trace.PARENT), joined(headers, Trace.STATE)),
                Condition.parse(header(headers, Condition.OFFSET_HEADER), header(headers, Condition.SCOPE_HEADER)));
    }

    private Event binary(Map<String, Object> headers, @Nullable String contentType, byte[] body) {
        Map<String, Object> attributes = new LinkedHashMap<>();
        for (String name : headers.keySet()) {
            if (name.regionMatches(true, 0, PREFIX, 0, PREFIX.length())) {
                attributes.put(
                        name.substring(PREFIX.length()).toLowerCase(Locale.ROOT),
                        Text.percentDecode(unquote(String.valueOf(header(headers, name))), name));
            }
        }
        if (attributes.containsKey(Attributes.DATACONTENTTYPE)) {
            throw Rejection.invalid(
                    "ce-datacontenttype", "Binary mode has no 'ce-datacontenttype' header. Use Content-Type.");
        }
        if (contentType != null && !contentType.isBlank()) {
            attributes.put(Attributes.DATACONTENTTYPE, contentType);
        }
        return Event.of(attributes, Data.ofBody(body, contentType, parser));
    }

    /** In a batch the key gets each event's index, or events of one type and resource would be taken for retries. */
    private static List<Event> withOperation(Events events, String key) {
        if (events.batch() && key.length() > MAX_BATCH_KEY_CHARS) {
            throw Rejection.invalid(
                    IDEMPOTENCY_KEY, "A batch's key may have " + MAX_BATCH_KEY_CHARS + " characters. Shorten it.");
        }
        List<Event> keyed = new ArrayList<>();
        for (Event event : events.list()) {
            String operation = events.batch() ? key + "#" + keyed.size() : key;
            keyed.add(event.operation().isEmpty() ? event.with(Map.of(Attributes.OPERATION, operation)) : event);
        }
        return keyed;
    }

    private static @Nullable String header(Map<String, Object> headers, String name) {
        Object value = headers.get(name);
        if (value instanceof List) {
            throw Rejection.invalid(name, "The header " + Rejection.quote(name) + " appears twice. Keep one.");
        }
        return value == null ? null : value.toString();
    }

    private static @Nullable String joined(Map<String, Object> headers, String name) {
        return headers.get(name) instanceof List<?> values
                ? String.join(",", values.stream().map(String::valueOf).toList())
                : header(headers, name);
    }

    /** HTTP's quoted-string, which the CloudEvents binding has receivers undo. */
    private static String unquote(String value) {
        boolean quoted = value.length() > 1 && value.startsWith("\"") && value.endsWith("\"");
        return quoted ? value.substring(1, value.length() - 1).replaceAll("\\\\(.)", "$1") : value;
    }
}
