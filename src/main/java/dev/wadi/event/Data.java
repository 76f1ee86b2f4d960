package dev.wadi.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.core.JsonParser;
import com.fasterxml.jackson.core.io.JsonStringEncoder;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Arrays;
import java.util.Base64;
import org.jspecify.annotations.Nullable;

/** An event's payload, held as the publisher's own JSON text so that numbers, key order and strings stay as sent. */
public final class Data {
    private final byte[] text;
    private final int start;
    private final int end;
    private final boolean binary;

    /** One valid JSON value, on one line of a larger text. That text is not copied, and must not change. */
    Data(byte[] text, int start, int end, boolean binary) {
        this.text = text;
        this.start = start;
        this.end = end;
        this.binary = binary;
    }

    public static Data ofText(String text) {
        if (Attributes.hasLoneSurrogate(text)) {
            throw Rejection.invalid("body", "The text holds half of a surrogate pair. Send whole characters.");
        }
        return quoted(JsonStringEncoder.getInstance().quoteAsUTF8(text), false);
    }

    public static Data ofBytes(byte[] bytes) {
        return quoted(Base64.getEncoder().encode(bytes), true);
    }

    /** A body as its content type describes it: JSON, text, or else bytes. An empty body is no data. */
    public static @Nullable Data ofBody(byte[] body, @Nullable String contentType, EventParser parser) {
        if (body.length == 0) {
            return null;
        }
        if (MediaType.isJson(contentType)) {
            return parser.data(body);
        }
        if (contentType != null && MediaType.isText(contentType)) {
            return ofText(
                    Text.decode(body, MediaType.charset(contentType), "body").toString());
        }
        return ofBytes(body);
    }

    /** The reverse of {@link #ofBody}: a {@code byte[]} for binary data, else a String of JSON or of plain text. */
    public Object toBody(@Nullable String contentType) {
        if (binary) {
            return Base64.getDecoder().decode(Arrays.copyOfRange(text, start + 1, end - 1));
        }
        if (text[start] != '"' || contentType == null || MediaType.isJson(contentType)) {
            return new String(text, start, length(), UTF_8);
        }
        try (JsonParser parser = Json.MAPPER.createParser(text, start, length())) {
            return parser.nextTextValue();
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }

    /** The same as bytes, with text in the charset that the content type names. */
    public byte[] toBytes(@Nullable String contentType) {
        Object body = toBody(contentType);
        if (body instanceof byte[] bytes) {
            return bytes;
        }
        return body.toString()
                .getBytes(
                        contentType != null && MediaType.isText(contentType) ? MediaType.charset(contentType) : UTF_8);
    }

    int length() {
        return end - start;
    }

    void copyTo(byte[] target, int at) {
        System.arraycopy(text, start, target, at, length());
    }

    String member() {
        return binary ? "data_base64" : "data";
    }

    private static Data quoted(byte[] content, boolean binary) {
        byte[] quoted = new byte[content.length + 2];
        System.arraycopy(content, 0, quoted, 1, content.length);
        quoted[0] = '"';
        quoted[quoted.length - 1] = '"';
        return new Data(quoted, 0, quoted.length, binary);
    }

    /** For a valid JSON value that spans lines: the same without the space between its tokens. */
    static Data compact(byte[] text, int start, int end) {
        byte[] compact = new byte[end - start];
        int length = 0;
        boolean inString = false;
        boolean escaped = false;
        for (int i = start; i < end; i++) {
            byte b = text[i];
            if (inString || (b & 0xFF) > ' ') {
                compact[length++] = b;
            }
            inString ^= b == '"' && !escaped;
            escaped = b == '\\' && !escaped;
        }
        return new Data(compact, 0, length, false);
    }
}
