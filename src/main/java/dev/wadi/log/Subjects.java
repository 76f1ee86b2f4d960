package dev.wadi.log;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wadi.event.Attributes;
import dev.wadi.event.Event;
import dev.wadi.event.Rejection;
import dev.wadi.event.Text;
import java.util.HexFormat;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The subjects of one environment: {@code events.{environment}.{tenant}.{type}.{resource}}. A stored format. */
public final class Subjects {
    public static final int MAX_VALUE_BYTES = 256;

    private static final HexFormat HEX = HexFormat.of().withUpperCase();

    private final String prefix;

    public Subjects(String environment) {
        this.prefix = "events." + environment + ".";
    }

    /** What the stream captures. */
    public String all() {
        return prefix + "*.*.>";
    }

    public String of(Event event) {
        StringBuilder subject = new StringBuilder(96).append(prefix);
        append(subject, Attributes.TENANT, event.tenant()).append('.');
        append(subject, Attributes.TYPE, event.type()).append('.');
        return append(subject, Attributes.RESOURCE, event.resource()).toString();
    }

    /** A filter for the slice, spelled so that nats-server 2.9 sees it as part of {@link #all}. */
    public String of(Query.Slice slice) {
        return prefix + token(slice.tenant(), "*") + "." + token(slice.type(), "*") + "."
                + token(slice.resource(), ">");
    }

    /** How every subject of the slice begins. Others may begin so too. */
    public String beginning(Query.Slice slice) {
        return of(slice).replaceFirst("[*>].*", "");
    }

    public boolean includes(String subject) {
        return subject.startsWith(prefix);
    }

    /** The tenant that a subject of this environment names. */
    public String tenant(String subject) {
        int end = subject.indexOf('.', prefix.length());
        return unescape(subject.substring(prefix.length(), end < 0 ? subject.length() : end));
    }

    /** The tenant, type and resource that a subject of this environment names. */
    public List<String> values(String subject) {
        int first = subject.indexOf('.', prefix.length());
        int second = subject.indexOf('.', first + 1);
        if (first < 0 || second < 0 || subject.indexOf('.', second + 1) >= 0) {
            throw Rejection.invalid("subject", "It does not name a tenant, a type and a resource.");
        }
        return List.of(
                unescape(subject.substring(prefix.length(), first)),
                unescape(subject.substring(first + 1, second)),
                unescape(subject.substring(second + 1)));
    }

    /** A value as one token of {@code [A-Za-z0-9_-]}. No two values give the same token. */
    public static String escape(String value) {
        return escape(new StringBuilder(), value.getBytes(UTF_8)).toString();
    }

    /** Whether a NATS filter matches a subject, or all that a narrower filter does. */
    public static boolean covers(String filter, String subject) {
        List<String> given = List.of(filter.split("\\."));
        List<String> needed = List.of(subject.split("\\."));
        for (int i = 0; i < given.size() && i < needed.size(); i++) {
            if (given.get(i).equals(">")) {
                return true;
            }
            if (!given.get(i).equals("*") && !given.get(i).equals(needed.get(i))) {
                return false;
            }
        }
        return given.size() == needed.size();
    }

    public static String unescape(String token) {
        if (token.indexOf('_') < 0) {
            return token;
        }
        return token.equals("_") ? "" : Text.percentDecode(token.replace('_', '%'), "subject");
    }

    /** A value too long for a subject is in no event, so any superset will do for it. */
    private static String token(@Nullable String value, String any) {
        return value == null || value.getBytes(UTF_8).length > MAX_VALUE_BYTES ? any : escape(value);
    }

    private static StringBuilder append(StringBuilder subject, String name, String value) {
        byte[] bytes = value.getBytes(UTF_8);
        if (bytes.length > MAX_VALUE_BYTES) {
            throw Rejection.invalid(
                    name, "'" + name + "' has " + bytes.length + " bytes. Shorten it to " + MAX_VALUE_BYTES + ".");
        }
        return escape(subject, bytes);
    }

    private static StringBuilder escape(StringBuilder token, byte[] value) {
        for (byte b : value) {
            if ((b >= 'a' && b <= 'z') || (b >= 'A' && b <= 'Z') || (b >= '0' && b <= '9') || b == '-') {
                token.append((char) b);
            } else {
                token.append('_').append(HEX.toHighHexDigit(b)).append(HEX.toLowHexDigit(b));
            }
        }
        return value.length == 0 ? token.append('_') : token;
    }
}
