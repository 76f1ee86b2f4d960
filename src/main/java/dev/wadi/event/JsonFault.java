package dev.wadi.event;

import com.fasterxml.jackson.core.JsonProcessingException;
import java.util.Map;
import java.util.regex.Pattern;

/** Jackson's account of malformed JSON, as one short sentence for a caller who cannot change Jackson's features. */
public final class JsonFault {
    private static final int MAX_CHARS = 300;
    private static final Pattern INTERNALS =
            Pattern.compile("(?s) \\([^(]*\\[Source.*|: enable `.*| \\(consider enabling .*");

    /** By what Jackson says: the usual slips, where it names a feature, an invisible character or the next token. */
    private static final Map<Pattern, String> PLAINER = Map.of(
            Pattern.compile("ALLOW_COMMENTS"), "JSON has no comments, and no '/' outside a string.",
            Pattern.compile("\\(code 160\\)"), "There is a no-break space. Type a plain space instead.",
            Pattern.compile("\\(code 65279 "),
                    "There is a byte-order mark after the start, as where files were joined.",
            Pattern.compile("\\(code (39|821[67]|822[01])\\b"), "Names and strings need straight double quotes.",
            Pattern.compile("\\(code 125\\)\\): was expecting double-quote"), "Remove the comma before '}'.",
            Pattern.compile("\\(code 93\\)\\): expected a value"),
                    "A value is missing before ']', or a comma is too many.");

    private JsonFault() {}

    public static String explain(JsonProcessingException fault) {
        String message = fault.getOriginalMessage();
        for (Map.Entry<Pattern, String> slip : PLAINER.entrySet()) {
            if (slip.getKey().matcher(message).find()) {
                return slip.getValue();
            }
        }
        String brief = message.length() > MAX_CHARS ? message.substring(0, MAX_CHARS) + ".." : message;
        return INTERNALS.matcher(brief).replaceFirst("").replaceAll("[\\p{Cc}\\p{Cs}]", "?") + ".";
    }
}
