package dev.wadi.cli;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.core.JsonToken;
import com.fasterxml.jackson.core.StreamReadConstraints;
import dev.wadi.event.Event;
import dev.wadi.event.EventParser;
import dev.wadi.event.JsonFault;
import dev.wadi.event.Rejection;
import java.io.ByteArrayOutputStream;
import java.io.FilterInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.util.Arrays;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Events read one at a time from JSON lines, or from indented objects or arrays of them. Data keeps its bytes. */
final class EventFile implements AutoCloseable {
    /** The most that a nats-server can be set to take. */
    private static final int MAX_EVENT_BYTES = 64 << 20;

    /** The gateway has the limits. */
    private static final EventParser EVENTS = new EventParser(Integer.MAX_VALUE, 1);

    private static final JsonFactory JSON = JsonFactory.builder()
            .streamReadConstraints(StreamReadConstraints.builder()
                    .maxNestingDepth(Integer.MAX_VALUE)
                    .maxNumberLength(Integer.MAX_VALUE)
                    .build())
            .build();

    record Line(int number, Event event) {}

    /** What the parser has taken from the input since the end of the last event. */
    private final ByteArrayOutputStream taken = new ByteArrayOutputStream();

    private final InputStream input;
    private final JsonParser parser;
    private long takenFrom;
    private int line = 1;

    EventFile(InputStream input) throws IOException {
        this.input = input;
        this.parser = JSON.createParser(new FilterInputStream(input) {
            @Override
            public int read(byte[] bytes, int offset, int length) throws IOException {
                if (taken.size() > MAX_EVENT_BYTES) {
                    throw fault("The event is larger than " + (MAX_EVENT_BYTES >> 20) + " MiB.");
                }
                int read = super.read(bytes, offset, length);
                taken.write(bytes, offset, Math.max(read, 0));
                return read;
            }
        });
        if (parser.currentLocation().getByteOffset() < 0) {
            throw new Failure(Failure.OTHER, "The input is UTF-16 or UTF-32. Save it as UTF-8.");
        }
    }

    /** Null at the end. An event without an id gets it here, so that sending it again stores it once. */
    @Nullable
    Line next() throws IOException {
        boolean begun = false;
        try {
            JsonToken token = parser.nextToken();
            while (token == JsonToken.START_ARRAY || token == JsonToken.END_ARRAY) {
                token = parser.nextToken();
            }
            if (token == null) {
                return null;
            }
            begun = true;
            line = parser.currentTokenLocation().getLineNr();
            if (token != JsonToken.START_OBJECT) {
                throw fault("An event is a JSON object, such as {\"type\":\"order.placed\",\"source\":\"/shop\"}.");
            }
            long start = parser.currentTokenLocation().getByteOffset();
            parser.skipChildren();
            return new Line(line, parse(cut(start, parser.currentLocation().getByteOffset())));
        } catch (JsonProcessingException e) {
            line = begun ? line : parser.currentLocation().getLineNr();
            throw fault("This is not valid JSON in UTF-8: " + JsonFault.explain(e) + " Write one event a line.");
        } catch (Rejection e) {
            throw fault(e.getMessage());
        }
    }

    /** Whether {@link #next} would have to wait for a pipe. */
    boolean isDrained() throws IOException {
        byte[] rest = taken.toByteArray();
        return IntStream.range(0, rest.length).noneMatch(i -> rest[i] == '}') && input.available() == 0;
    }

    private byte[] cut(long start, long end) {
        byte[] bytes = taken.toByteArray();
        int from = (int) (start - takenFrom);
        int to = (int) (end - takenFrom);
        taken.reset();
        taken.write(bytes, to, bytes.length - to);
        takenFrom = end;
        return Arrays.copyOfRange(bytes, from, to);
    }

    /** A whole CloudEvent goes as it is; the short form would give it a time. */
    private static Event parse(byte[] json) {
        try {
            return EVENTS.structured(json);
        } catch (Rejection incomplete) {
            return EVENTS.shortForm(json).list().get(0);
        }
    }

    private Failure fault(String message) {
        return new Failure(Failure.OTHER, "Line " + line + ": " + message);
    }

    @Override
    public void close() throws IOException {
        parser.close();
    }
}
