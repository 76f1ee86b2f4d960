package dev.wadi.event;

import static dev.wadi.event.Rejection.invalid;
import static dev.wadi.event.Rejection.quote;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonLocation;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.core.exc.StreamConstraintsException;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Base64;
import java.util.List;
import java.util.Locale;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Reads events from JSON in one pass, without building a tree. Any input gives events or a {@link Rejection}. The events share the array that they were read from, which must not change. */
public final class EventParser {
    /** For events that were accepted before, perhaps under wider limits than this node's. */
    public static final EventParser ACCEPTED = new EventParser(Integer.MAX_VALUE, Integer.MAX_VALUE, false);

    private static final byte[] BOM = {(byte) 0xEF, (byte) 0xBB, (byte) 0xBF};
    private static final Object UNSET = new Object();

    private final JsonFactory factory;
    private final int maxDepth;
    private final int maxBatch;
    private final boolean fromPublisher;

    /** For what publishers send. */
    public EventParser(int maxDepth, int maxBatch) {
        this(maxDepth, maxBatch, true);
    }

    private EventParser(int maxDepth, int maxBatch, boolean fromPublisher) {
        this.maxDepth = maxDepth;
        this.maxBatch = maxBatch;
        this.fromPublisher = fromPublisher;
        this.factory = JsonFactory.builder()
                .disable(JsonFactory.Feature.CHARSET_DETECTION)
                .disable(JsonFactory.Feature.INTERN_FIELD_NAMES)
                // A repeated key in the data would let a route's check and a subscriber read different values.
                .configure(StreamReadFeature.STRICT_DUPLICATE_DETECTION, fromPublisher)
                .streamReadConstraints(StreamReadConstraints.builder()
                        .maxNestingDepth(maxDepth)
                        .maxNumberLength(Integer.MAX_VALUE)
                        .build())
                .build();
    }

    /** The events of one request, and whether they came as an array. */
    public record Events(List<Event> list, boolean batch) {}

    public Event structured(byte[] json) {
        return read(json, (parser, text) -> {
            if (parser.currentToken() == JsonToken.START_ARRAY) {
                throw invalid("Content-Type", "The body is an array. Send a batch as " + MediaType.BATCH + ".");
            }
            return event(parser, text, false);
        });
    }

    public List<Event> batch(byte[] json) {
        return read(json, (parser, text) -> {
            if (parser.currentToken() != JsonToken.START_ARRAY) {
                throw invalid(
                        "Content-Type", "A batch is a JSON array. Send one event as " + MediaType.STRUCTURED + ".");
            }
            return events(parser, text, false);
        });
    }

    public Events shortForm(byte[] json) {
        return read(
                json,
                (parser, text) -> parser.currentToken() == JsonToken.START_ARRAY
                        ? new Events(events(parser, text, true), true)
                        : new Events(List.of(event(parser, text, true)), false));
    }

    Data data(byte[] json) {
        return read(json, this::value);
    }

    /** @param dataStart where the data's JSON begins, or -1 */
    record Head(AttributeMap attributes, int dataStart, boolean binary) {}

    /**
     * Reads what {@link Event#toJson} wrote, up to the data. It runs on threads that all tenants share, so a text that
     * only claims that origin gives the attributes before its fault, and no exception.
     */
    Head head(byte[] json) {
        AttributeMap attributes = new AttributeMap();
        try (JsonParser parser = factory.createParser(json)) {
            parser.nextToken();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                parser.nextToken();
                if (name.equals("data") || name.equals("data_base64")) {
                    return new Head(
                            attributes, (int) parser.currentTokenLocation().getByteOffset(), !name.equals("data"));
                }
                attributes.put(name, member(name, parser, json, false));
            }
            return new Head(attributes, -1, false);
        } catch (IOException | Rejection e) {
            return new Head(attributes, -1, false);
        }
    }

    /** As {@link #head}, for one string and no further. Empty if there is none. */
    String attribute(byte[] json, String wanted) {
        try (JsonParser parser = factory.createParser(json)) {
            parser.nextToken();
            for (String name = parser.nextFieldName(); name != null; name = parser.nextFieldName()) {
                if (name.equals(wanted)) {
                    return Objects.requireNonNullElse(parser.nextTextValue(), "");
                }
                parser.nextToken();
            }
            return "";
        } catch (IOException e) {
            return "";
        }
    }

    private interface Reader<T> {
        T read(JsonParser parser, byte[] text) throws IOException;
    }

    private <T> T read(byte[] json, Reader<T> reader) {
        boolean marked = json.length >= BOM.length && Arrays.equals(json, 0, BOM.length, BOM, 0, BOM.length);
        byte[] text = marked ? Arrays.copyOfRange(json, BOM.length, json.length) : json;
        // Jackson lets overlong forms and surrogates pass, and a browser closes a WebSocket on them.
        Text.requireUtf8(text, "body");
        try (JsonParser parser = factory.createParser(text)) {
            if (parser.nextToken() == null) {
                throw invalid("body", "The body is empty. Send an event as a JSON object.");
            }
            T result = reader.read(parser, text);
            if (parser.nextToken() != null) {
                throw invalid(
                        "body", "There is more after the end of the JSON value. Send several events as an array.");
            }
            return result;
        } catch (StreamConstraintsException e) {
            throw invalid(
                    "body",
                    e.getOriginalMessage().contains("nesting")
                            ? "The JSON is nested deeper than " + maxDepth + " levels (wadi.limits.json-depth)."
                            : "The JSON passes a limit: " + e.getOriginalMessage());
        } catch (JsonProcessingException e) {
            throw invalid("body", "The body is not valid JSON" + describe(e));
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    private static String describe(JsonProcessingException fault) {
        JsonLocation at = fault.getLocation();
        String where = at == null ? "" : " at line " + at.getLineNr() + ", column " + at.getColumnNr();
        return where + ": " + JsonFault.explain(fault);
    }

    private List<Event> events(JsonParser parser, byte[] text, boolean shortForm) throws IOException {
        List<Event> events = new ArrayList<>();
        while (parser.nextToken() != JsonToken.END_ARRAY) {
            if (events.size() == maxBatch) {
                throw new Rejection(
                        Rejection.Reason.TOO_LARGE, "A batch holds at most " + maxBatch + " events. Split it.");
            }
            try {
                events.add(event(parser, text, shortForm));
            } catch (Rejection e) {
                throw e.atIndex(events.size());
            }
        }
        return events;
    }

    private Event event(JsonParser parser, byte[] text, boolean shortForm) throws IOException {
        if (parser.currentToken() != JsonToken.START_OBJECT) {
            throw invalid(
                    "body", "An event is a JSON object, such as {\"type\":\"order.placed\",\"source\":\"/shop\"}.");
        }
        AttributeMap members = new AttributeMap();
        AttributeMap payloads = new AttributeMap();
        for (String given = parser.nextFieldName(); given != null; given = parser.nextFieldName()) {
            String name = shortForm ? given.toLowerCase(Locale.ROOT) : given;
            parser.nextToken();
            Object value = member(name, parser, text, shortForm);
            if ((value instanceof Data ? payloads : members).put(name, value) != null) {
                throw invalid("body", "The member " + quote(name) + " appears twice. Keep one.");
            }
        }
        members.removeValue(UNSET);
        if (payloads.size() > 1) {
            throw invalid("data", "An event has 'data' or 'data_base64', not both.");
        }
        Data payload = payloads.isEmpty() ? null : (Data) payloads.value(0);
        return shortForm ? ShortForm.complete(members, payload) : Event.of(members, payload);
    }

    private Object member(String name, JsonParser parser, byte[] text, boolean shortForm) throws IOException {
        JsonToken token = parser.currentToken();
        if (name.equals("data")) {
            return value(parser, text);
        }
        if (token == JsonToken.VALUE_NULL || (fromPublisher && Attributes.STAMPED.contains(name))) {
            parser.skipChildren();
            return UNSET;
        }
        if (name.equals("data_base64")) {
            return base64(token == JsonToken.VALUE_STRING ? parser.getText() : null);
        }
        if (token == JsonToken.VALUE_STRING) {
            return parser.getText();
        }
        if (token.isBoolean()) {
            return token == JsonToken.VALUE_TRUE;
        }
        boolean integer = token == JsonToken.VALUE_NUMBER_INT;
        if (integer && parser.getTextLength() <= 11 && parser.getNumberType() == JsonParser.NumberType.INT) {
            return parser.getIntValue();
        }
        if (shortForm && (integer || (token.isNumeric() && name.equals(Attributes.SPECVERSION)))) {
            return parser.getText();
        }
        throw invalid(
                quote(name).replace("'", ""),
                "The attribute " + quote(name) + " must be a string, a boolean or a 32-bit integer."
                        + " Quote it, or move it into 'data'.");
    }

    private Data value(JsonParser parser, byte[] text) throws IOException {
        JsonLocation first = parser.currentTokenLocation();
        parser.skipChildren();
        parser.finishToken();
        JsonLocation last = parser.currentLocation();
        int start = (int) first.getByteOffset();
        int end = (int) last.getByteOffset();
        while (text[end - 1] <= ' ') {
            end--;
        }
        return first.getLineNr() == last.getLineNr()
                ? new Data(text, start, end, false)
                : Data.compact(text, start, end);
    }

    private static Data base64(@Nullable String encoded) {
        try {
            if (encoded != null) {
                return Data.ofBytes(Base64.getDecoder().decode(encoded));
            }
        } catch (IllegalArgumentException e) {
            throw invalid("data_base64", "'data_base64' is not Base64: " + e.getMessage());
        }
        throw invalid("data_base64", "'data_base64' must be a string in Base64.");
    }
}
