package dev.wadi.event;

import static dev.wadi.event.Rejection.invalid;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URLEncoder;
import java.nio.ByteBuffer;
import java.nio.CharBuffer;
import java.nio.charset.CharacterCodingException;
import java.nio.charset.Charset;
import java.nio.charset.CharsetDecoder;
import java.util.Arrays;
import java.util.HexFormat;

/** Strict decoding: bytes that are not text are refused, never replaced. */
public final class Text {
    private static final int CHECKED_AT_ONCE = 256;

    private Text() {}

    static CharBuffer decode(byte[] bytes, Charset charset, String field) {
        ByteBuffer input = ByteBuffer.wrap(bytes);
        try {
            return charset.newDecoder().decode(input);
        } catch (CharacterCodingException e) {
            throw notText(input, charset, field);
        }
    }

    /** As {@link #decode}, without room for the whole result. */
    static void requireUtf8(byte[] bytes, String field) {
        ByteBuffer input = ByteBuffer.wrap(bytes);
        CharBuffer discarded = CharBuffer.allocate(Math.min(bytes.length, CHECKED_AT_ONCE));
        CharsetDecoder decoder = UTF_8.newDecoder();
        while (input.hasRemaining()) {
            if (decoder.decode(input, discarded.clear(), true).isError()) {
                throw notText(input, UTF_8, field);
            }
        }
    }

    private static Rejection notText(ByteBuffer input, Charset charset, String field) {
        return invalid(
                field,
                "'" + field + "' is not valid " + charset + " at byte " + input.position() + ". Encode it as " + charset
                        + ".");
    }

    /** Undoes one round of percent-encoding in a header's value, each of whose characters stands for a byte. */
    public static String percentDecode(String value, String field) {
        byte[] bytes = new byte[value.length()];
        int length = 0;
        int bits = 0;
        int i = 0;
        while (i < value.length()) {
            int c = value.charAt(i++);
            if (c == '%' && isHexPair(value, i)) {
                c = HexFormat.fromHexDigits(value, i, i + 2);
                i += 2;
            } else if (c == '%' || c > 0xFF) {
                throw invalid(field, "'" + field + "' is not percent-encoded correctly. Write a literal % as %25.");
            }
            bytes[length++] = (byte) c;
            bits |= c;
        }
        if (bits >= 0x80) {
            return decode(Arrays.copyOf(bytes, length), UTF_8, field).toString();
        }
        return length == value.length() ? value : new String(bytes, 0, length, UTF_8);
    }

    public static String percentEncode(String value) {
        return URLEncoder.encode(value, UTF_8).replace("+", "%20");
    }

    private static boolean isHexPair(String value, int at) {
        return at + 1 < value.length()
                && HexFormat.isHexDigit(value.charAt(at))
                && HexFormat.isHexDigit(value.charAt(at + 1));
    }
}
