package dev.wadi.event;

import static dev.wadi.event.Rejection.invalid;
import static dev.wadi.event.Rejection.quote;

import java.nio.charset.Charset;
import java.nio.charset.StandardCharsets;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;

/** What a content type says about the bytes that it describes. */
public final class MediaType {
    public static final String JSON = "application/json";
    public static final String STRUCTURED = "application/cloudevents+json";
    public static final String BATCH = "application/cloudevents-batch+json";

    private static final Pattern CHARSET = Pattern.compile("(?i);\\s*charset\\s*=\\s*\"?([^\";\\s]+)");

    private MediaType() {}

    /** The type and subtype in lower case, without parameters; empty for no content type. */
    public static String essence(@Nullable String contentType) {
        if (contentType == null) {
            return "";
        }
        int end = contentType.indexOf(';');
        return (end < 0 ? contentType : contentType.substring(0, end)).strip().toLowerCase(Locale.ROOT);
    }

    public static boolean isJson(@Nullable String contentType) {
        String essence = essence(contentType);
        return essence.endsWith("/json") || essence.endsWith("+json");
    }

    public static boolean isText(@Nullable String contentType) {
        String essence = essence(contentType);
        return essence.startsWith("text/") || essence.endsWith("/xml") || essence.endsWith("+xml");
    }

    static Charset charset(String contentType) {
        Matcher charset = CHARSET.matcher(contentType);
        if (!charset.find()) {
            return StandardCharsets.UTF_8;
        }
        try {
            Charset named = Charset.forName(charset.group(1));
            // A few can only be read, and a subscriber's client writes the text in its charset again.
            named.newEncoder();
            return named;
        } catch (IllegalArgumentException | UnsupportedOperationException e) {
            throw invalid("Content-Type", "The charset " + quote(charset.group(1)) + " is unknown. Send UTF-8.");
        }
    }

    static void check(String contentType) {
        int slash = contentType.indexOf('/');
        if (slash < 1 || slash == contentType.length() - 1) {
            throw invalid(
                    Attributes.DATACONTENTTYPE,
                    "'datacontenttype' must be a media type such as application/json, not " + quote(contentType) + ".");
        }
    }
}
