package dev.wadi.settings;

import static dev.wadi.settings.Values.list;
import static dev.wadi.settings.Values.optional;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.function.Function;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** The keys {@code wadi.streams.NAME.*} of one further stream. Each source is a stream's name, then maybe ":SUBJECT". */
public record StreamSettings(
        String name,
        String retention,
        List<String> subjects,
        List<String> sources,
        Optional<Duration> maxAge,
        Optional<Integer> maxEvents,
        Optional<Long> maxSize) {
    static final String PREFIX = "wadi.streams.";

    private static final String OPTIONS = "retention|subjects|sources|max-age|max-events|max-size";
    private static final Pattern KEY =
            Pattern.compile(Pattern.quote(PREFIX) + "([a-z0-9_]{1,60})\\.(?:" + OPTIONS + ")");
    private static final Pattern VARIABLE = Pattern.compile("wadi_streams_(.+?)_(" + OPTIONS.replace('-', '_') + ")");
    private static final String SUBJECT = "(([^\\s.*>]+|\\*)\\.)*([^\\s.*>]+|\\*|>)";

    /** The key that an environment variable overrides, if it is one of these. */
    static Optional<String> keyOf(String variable) {
        Matcher parts = VARIABLE.matcher(variable.toLowerCase(Locale.ROOT));
        return parts.matches()
                ? Optional.of(PREFIX + parts.group(1) + "." + parts.group(2).replace('_', '-'))
                : Optional.empty();
    }

    static List<StreamSettings> parse(Map<String, String> written) {
        return written.keySet().stream()
                .filter(key -> key.startsWith(PREFIX))
                .map(StreamSettings::nameIn)
                .distinct()
                .map(name -> parse(name, new Options(PREFIX + name + ".", written)))
                .toList();
    }

    private static String nameIn(String key) {
        Matcher parts = KEY.matcher(key);
        if (!parts.matches() || parts.group(1).equals("log")) {
            throw new BadSetting(key + " is not a setting. Write " + PREFIX + "NAME.OPTION, with a name of letters,"
                    + " digits and '_' other than 'log', and one of " + OPTIONS.replace("|", ", ") + ".");
        }
        return parts.group(1);
    }

    private static StreamSettings parse(String name, Options options) {
        String retention = options.get("retention", optional(Values.oneOf("limits", "interest", "workqueue")))
                .orElse("limits");
        Optional<Duration> maxAge = options.get("max-age", optional(Values::duration));
        StreamSettings stream = new StreamSettings(
                name,
                retention,
                options.get("subjects", list(matching(SUBJECT, "NATS subjects such as orders.>"))),
                options.get(
                        "sources",
                        list(matching("[\\w-]+(:" + SUBJECT + ")?", "streams' names, each with an optional :SUBJECT"))),
                retention.equals("limits") ? maxAge.or(() -> Optional.of(Duration.ofDays(7))) : maxAge,
                options.get("max-events", optional(Values.integer(1, 999_999_999))),
                options.get("max-size", optional(Values.size(1L << 50))));
        if (stream.subjects().isEmpty() && stream.sources().isEmpty()) {
            throw new BadSetting(PREFIX + name + " would stay empty. Give it .subjects or .sources.");
        }
        return stream;
    }

    private static Function<String, String> matching(String pattern, String expected) {
        return text -> {
            Values.require(text.matches(pattern), expected);
            return text;
        };
    }

    private record Options(String prefix, Map<String, String> written) {
        <T> T get(String option, Function<String, T> parser) {
            try {
                return parser.apply(written.getOrDefault(prefix + option, ""));
            } catch (IllegalArgumentException e) {
                throw new BadSetting(prefix + option + " has a bad value: " + e.getMessage() + ".");
            }
        }
    }
}
