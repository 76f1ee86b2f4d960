package dev.wadi.web.sse;

import static java.nio.charset.StandardCharsets.US_ASCII;

import dev.wadi.subscribe.Notice;
import dev.wadi.subscribe.Rendered;
import dev.wadi.web.Wire;
import io.netty.buffer.ByteBuf;
import java.util.ArrayList;
import java.util.List;

/** The event stream format, in the body of either HTTP version. */
enum StreamFraming implements Wire.Framing {
    CHUNKED,

    /** HTTP/1.0, which nginx speaks to its upstreams by default: the body runs until the connection closes. */
    PLAIN;

    private static final byte[] DATA = ascii("data: ");
    private static final byte[] BLANK_LINE = ascii("\n\n");
    private static final int MAX_CHUNK_OVERHEAD = 12;

    /** Events have no name, so they reach {@code onmessage}. A transient one has no id, so the last id stands. */
    @Override
    public ByteBuf frame(List<Rendered> events) {
        String id = "id: " + EventId.prefix(events.get(0).epoch());
        List<byte[]> parts = new ArrayList<>(3 * events.size());
        for (Rendered event : events) {
            parts.add(event.isTransient() ? DATA : ascii(id + event.offset() + "\ndata: "));
            parts.add(event.json());
            parts.add(BLANK_LINE);
        }
        return join(parts);
    }

    ByteBuf frame(Notice notice) {
        EventId id = new EventId(notice.epoch(), notice.offset(), notice.kind() == Notice.Kind.END);
        byte[] fields = ascii("event: " + notice.kind().type() + "\nid: " + id + "\n");
        return join(List.of(fields, DATA, notice.toJson(null), BLANK_LINE));
    }

    private ByteBuf join(List<byte[]> parts) {
        int length = Wire.length(parts);
        ByteBuf out = Wire.buffer(length + MAX_CHUNK_OVERHEAD);
        if (this == CHUNKED) {
            out.writeCharSequence(Integer.toHexString(length) + "\r\n", US_ASCII);
        }
        parts.forEach(out::writeBytes);
        return this == CHUNKED ? out.writeByte('\r').writeByte('\n') : out;
    }

    private static byte[] ascii(String text) {
        return text.getBytes(US_ASCII);
    }
}
