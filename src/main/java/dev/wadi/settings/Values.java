package dev.wadi.settings;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Parsers of settings' values. Each throws an IllegalArgumentException that says what it expects, and never the value. */
public final class Values {
    private static final Pattern DURATION = Pattern.compile("(\\d{1,9}) ?(ms|s|m|h|d)");
    private static final Pattern SIZE = Pattern.compile("(\\d{1,10}) ?(?:([kmg])(?:i?b)?|b)?");
    private static final int MIN_SECRET_BYTES = 32;

    private Values() {}

    public static Duration duration(String text) {
        Matcher parts = DURATION.matcher(text.strip().toLowerCase(Locale.ROOT));
        require(parts.matches() && Long.parseLong(parts.group(1)) > 0, "a time such as 500ms, 30s, 5m, 1h or 7d");
        long amount = Long.parseLong(parts.group(1));
        return switch (parts.group(2)) {
            case "ms" -> Duration.ofMillis(amount);
            case "s" -> Duration.ofSeconds(amount);
            case "m" -> Duration.ofMinutes(amount);
            case "h" -> Duration.ofHours(amount);
            default -> Duration.ofDays(amount);
        };
    }

    /** K, M and G count in 1,024s, however they are spelled. */
    static Function<String, Long> size(long max) {
        return text -> {
            Matcher parts = SIZE.matcher(text.toLowerCase(Locale.ROOT));
            require(parts.matches(), "a size such as 4KiB or 8MiB");
            int shift = parts.group(2) == null ? 0 : 10 * ("kmg".indexOf(parts.group(2)) + 1);
            long amount = Long.parseLong(parts.group(1));
            require(amount > 0 && amount <= max >> shift, "a size from 1 to " + max + " bytes");
            return amount << shift;
        };
    }

    static Function<String, Integer> integer(int min, int max) {
        return text -> {
            require(
                    text.matches("\\d{1,9}") && Integer.parseInt(text) >= min && Integer.parseInt(text) <= max,
                    "a whole number from " + min + " to " + max);
            return Integer.parseInt(text);
        };
    }

    public static Function<String, String> oneOf(String... choices) {
        return text -> {
            String choice = text.toLowerCase(Locale.ROOT);
            require(List.of(choices).contains(choice), "one of " + String.join(", ", choices));
            return choice;
        };
    }

    static boolean flag(String text) {
        return Boolean.parseBoolean(oneOf("true", "false").apply(text));
    }

    static String text(String text) {
        require(!text.isEmpty(), "a value");
        return text;
    }

    /** Safe in a subject and in the name of a stream or consumer. */
    public static String name(String text) {
        require(text.matches("[A-Za-z0-9_-]{1,100}"), "1 to 100 letters, digits, '_' and '-'");
        return text;
    }

    static String topic(String text) {
        require(text.matches("[A-Za-z0-9][A-Za-z0-9._-]{0,199}"), "up to 200 letters, digits, '.', '_' and '-'");
        return text;
    }

    static String secret(String text) {
        require(text.getBytes(UTF_8).length >= MIN_SECRET_BYTES, "keys of " + MIN_SECRET_BYTES + " bytes or more");
        return text;
    }

    static double ratio(String text) {
        require(text.matches("0(\\.\\d+)?|1(\\.0+)?"), "a share from 0 to 1, such as 0.05");
        return Double.parseDouble(text);
    }

    static String header(String text) {
        require(text.matches("[A-Za-z0-9_-]+=[ -~]+"), "headers such as api-key=value");
        return text;
    }

    static String origin(String text) {
        String origin = text.toLowerCase(Locale.ROOT).replaceFirst("/$", "");
        require(origin.matches("\\*|[a-z][a-z0-9+.-]*://[^/\\s?#*]+"), "origins such as https://app.example, or *");
        return origin.replaceFirst("^(https://.*):443$", "$1").replaceFirst("^(http://.*):80$", "$1");
    }

    public static Function<String, URI> url(String... schemes) {
        return text -> {
            String expected = "a URL that starts with " + String.join(":// or ", schemes) + "://";
            URI url;
            try {
                url = URI.create(text);
            } catch (IllegalArgumentException e) {
                throw new IllegalArgumentException("expected " + expected);
            }
            require(
                    url.getAuthority() != null
                            && Arrays.stream(schemes).anyMatch(s -> s.equalsIgnoreCase(url.getScheme())),
                    expected);
            return url;
        };
    }

    static <T> Function<String, Optional<T>> optional(Function<String, T> parser) {
        return text -> text.isEmpty() ? Optional.empty() : Optional.of(parser.apply(text));
    }

    public static <T> Function<String, List<T>> list(Function<String, T> parser) {
        return text -> Arrays.stream(text.split(","))
                .map(String::strip)
                .filter(item -> !item.isEmpty())
                .map(parser)
                .toList();
    }

    static void require(boolean condition, String expected) {
        if (!condition) {
            throw new IllegalArgumentException("expected " + expected);
        }
    }
}
