package dev.wadi.event;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.util.regex.Pattern;

/** Jackson's account of malformed JSON, as one short sentence for a caller who cannot change Jackson's features. */
public final class JsonFault {
    private static final int MAX_CHARS = 300;
    private static final Pattern INTERNALS =
            Pattern.compile("(?s) \\([^(]*\\[Source.*|: enable `.*| \\(consider enabling .*");

    private JsonFault() {}

    public static String explain(JsonProcessingException fault) {
        String message = fault.getOriginalMessage();
        if (message.contains("ALLOW_COMMENTS")) {
            return "JSON has no comments, and no '/' outside a string.";
        }
        String brief = message.length() > MAX_CHARS ? message.substring(0, MAX_CHARS) + ".." : message;
        return INTERNALS.matcher(brief).replaceFirst("").replaceAll("[\\p{Cc}\\p{Cs}]", "?") + ".";
    }
}
