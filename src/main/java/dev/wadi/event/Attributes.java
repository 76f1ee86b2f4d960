package dev.wadi.event;

import static dev.wadi.event.Rejection.invalid;
import static dev.wadi.event.Rejection.quote;

import java.net.URI;
import java.net.URISyntaxException;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** The names of an event's attributes, and the rules that CloudEvents 1.0 and Wadi set for their values. */
public final class Attributes {
    public static final String SPECVERSION = "specversion";
    public static final String ID = "id";
    public static final String SOURCE = "source";
    public static final String TYPE = "type";
    public static final String SUBJECT = "subject";
    public static final String TIME = "time";
    public static final String DATACONTENTTYPE = "datacontenttype";
    public static final String DATASCHEMA = "dataschema";

    public static final String RESOURCE = "resourceid";
    public static final String OPERATION = "operationid";
    public static final String TRANSIENT = "istransient";
    public static final String OBSERVED_OFFSET = "observedoffset";

    public static final String TENANT = "customerid";
    public static final String PROJECT = "projectid";
    public static final String USER = "userid";
    public static final String IDENTITY = "identityid";
    public static final String OFFSET = "offset";
    public static final String EPOCH = "epoch";

    /** The attributes that Wadi sets. A publisher's values for them are discarded. */
    public static final Set<String> STAMPED = Set.of(TENANT, PROJECT, USER, IDENTITY, OFFSET, EPOCH);

    public static final String VERSION = "1.0";
    public static final String RESERVED_TYPES = "wadi.";

    /** Bounds the work that a filter expression can spend on one event. */
    private static final int MAX_VALUE_CHARS = 16 << 10;

    private static final List<String> REQUIRED = List.of(SPECVERSION, ID, SOURCE, TYPE);

    private Attributes() {}

    static void check(Map<String, Object> attributes) {
        attributes.forEach(Attributes::check);
        for (String name : REQUIRED) {
            if (!attributes.containsKey(name)) {
                throw invalid(name, "The required attribute '" + name + "' is missing. Add it to the event.");
            }
        }
    }

    static void check(String name, Object value) {
        if (value instanceof String text && text.length() > MAX_VALUE_CHARS) {
            throw invalid(
                    name,
                    "The attribute " + quote(name) + " has more than " + MAX_VALUE_CHARS
                            + " characters. Move it into 'data'.");
        }
        if (value instanceof String text && hasLoneSurrogate(text)) {
            throw invalid(
                    name, "The attribute " + quote(name) + " holds half of a surrogate pair. Send whole characters.");
        }
        switch (name) {
            case ID, TYPE, SUBJECT -> text(name, value);
            case SOURCE -> {
                if (!isPlainPath(text(name, value))) {
                    uri(name, value);
                }
            }
            case TIME -> Timestamps.check(text(name, value));
            case DATACONTENTTYPE -> MediaType.check(text(name, value));
            case SPECVERSION -> {
                if (!VERSION.equals(value)) {
                    throw invalid(name, "'specversion' must be the string \"1.0\", not " + quote(value) + ".");
                }
            }
            case DATASCHEMA -> {
                if (!uri(name, value).isAbsolute()) {
                    throw invalid(name, "'dataschema' must be an absolute URI, not " + quote(value) + ".");
                }
            }
            case TRANSIENT -> {
                String flag = value.toString();
                if (!flag.equalsIgnoreCase("true") && !flag.equalsIgnoreCase("false")) {
                    throw invalid(name, "'istransient' must be true or false, not " + quote(value) + ".");
                }
            }
            default -> checkExtensionName(name);
        }
    }

    private static void checkExtensionName(String name) {
        boolean fit = !name.isEmpty() && !name.equals("data");
        for (int i = 0; fit && i < name.length(); i++) {
            char c = name.charAt(i);
            fit = (c >= 'a' && c <= 'z') || (c >= '0' && c <= '9');
        }
        if (!fit) {
            throw invalid(
                    quote(name).replace("'", ""),
                    quote(name) + " cannot name an attribute. Use lower-case letters and digits only,"
                            + " or move the value into 'data'.");
        }
    }

    private static String text(String name, Object value) {
        if (value instanceof String text && !text.isBlank()) {
            return text;
        }
        throw invalid(name, "'" + name + "' must be a string that is not empty.");
    }

    /** The usual source, which is a URI reference without asking the far slower parser. */
    private static boolean isPlainPath(String text) {
        for (int i = 0; i < text.length(); i++) {
            char c = text.charAt(i);
            if (!(c >= '-' && c <= '9') && !(c >= 'a' && c <= 'z')) {
                return false;
            }
        }
        return !text.startsWith("//");
    }

    private static URI uri(String name, Object value) {
        try {
            return new URI(text(name, value));
        } catch (URISyntaxException e) {
            throw invalid(
                    name,
                    "'" + name + "' must be a URI reference such as /orders or https://shop.example, not "
                            + quote(value) + ". Percent-encode spaces and other special characters.");
        }
    }

    static boolean hasLoneSurrogate(String text) {
        for (int i = 0; i < text.length(); i++) {
            if (Character.isSurrogate(text.charAt(i))) {
                return text.codePoints().anyMatch(c -> Character.getType(c) == Character.SURROGATE);
            }
        }
        return false;
    }
}
