package dev.wadi.event;

import static dev.wadi.event.Rejection.invalid;
import static dev.wadi.event.Rejection.quote;

import java.time.DateTimeException;
import java.time.LocalDate;
import java.util.Locale;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The {@code time} attribute. It stays text, so that its precision and zone survive. */
final class Timestamps {
    private static final Pattern RFC_3339 = Pattern.compile("(\\d{4})-(\\d\\d)-(\\d\\d)[Tt]([01]\\d|2[0-3]):[0-5]\\d"
            + ":([0-5]\\d|60)(\\.\\d+)?([Zz]|[+-]([01]\\d|2[0-3]):[0-5]\\d)?");
    private static final Pattern AS_TYPED = Pattern.compile("(\\d{4}-\\d\\d-\\d\\d)[T ](\\d\\d:\\d\\d)(:\\d\\d)?"
            + "(?:[.,](\\d+))? ?(?:(Z|UTC|GMT)|([+-]\\d\\d):?(\\d\\d)?)?");

    private Timestamps() {}

    static void check(String time) {
        Matcher parts = RFC_3339.matcher(time);
        if (!parts.matches() || !isDate(parts)) {
            throw invalid(
                    Attributes.TIME,
                    "'time' must be an RFC 3339 timestamp such as 2026-03-01T09:30:00Z, not " + quote(time) + ".");
        }
        if (parts.start(7) < 0) {
            throw invalid(
                    Attributes.TIME,
                    "'time' " + quote(time) + " has no time zone. End it with Z for UTC or an offset such as +02:00.");
        }
    }

    /** Rewrites the unambiguous spellings of ISO 8601 as RFC 3339, and leaves all else for {@link #check}. */
    static String respell(String time) {
        Matcher typed = AS_TYPED.matcher(time.strip().toUpperCase(Locale.ROOT));
        if (!typed.matches() || (typed.group(3) == null && typed.group(4) != null)) {
            return time;
        }
        String seconds = typed.group(3) == null ? ":00" : typed.group(3);
        String fraction = typed.group(4) == null ? "" : "." + typed.group(4);
        String zone = typed.group(5) == null ? "" : "Z";
        if (typed.group(6) != null) {
            zone = typed.group(6) + ":" + (typed.group(7) == null ? "00" : typed.group(7));
        }
        return typed.group(1) + "T" + typed.group(2) + seconds + fraction + zone;
    }

    private static boolean isDate(Matcher parts) {
        try {
            LocalDate month = LocalDate.of(Integer.parseInt(parts.group(1)), Integer.parseInt(parts.group(2)), 1);
            int day = Integer.parseInt(parts.group(3));
            return day >= 1 && day <= month.lengthOfMonth();
        } catch (DateTimeException e) {
            return false;
        }
    }
}
