package dev.wadi.camel;

import dev.wadi.event.Attributes;
import java.util.Date;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.apache.camel.cloudevents.CloudEvent;
import org.jspecify.annotations.Nullable;

/**
 * Attributes as camel-cloudevents' headers. An extension {@code resourceid} is {@code CamelCloudEventResourceid}, in any
 * letter case; one whose name would clash with a standard header is an entry of {@code CamelCloudEventExtensions}.
 */
final class EventHeaders {
    static final String ATTEMPT = "WadiAttempt";
    static final String PREVIOUS_OFFSET = "WadiPreviousOffset";
    static final String OFFSET = "WadiOffset";
    static final String EPOCH = "WadiEpoch";
    static final String DUPLICATE = "WadiDuplicate";

    private static final String PREFIX = "CamelCloudEvent";
    private static final String EXTENSIONS = suffix(CloudEvent.CAMEL_CLOUD_EVENT_EXTENSIONS);
    private static final Map<String, String> STANDARD = Map.of(
            Attributes.ID, CloudEvent.CAMEL_CLOUD_EVENT_ID,
            Attributes.SPECVERSION, CloudEvent.CAMEL_CLOUD_EVENT_VERSION,
            Attributes.DATASCHEMA, CloudEvent.CAMEL_CLOUD_EVENT_SCHEMA_URL,
            Attributes.DATACONTENTTYPE, CloudEvent.CAMEL_CLOUD_EVENT_DATA_CONTENT_TYPE);
    private static final Map<String, String> BY_SUFFIX =
            STANDARD.entrySet().stream().collect(Collectors.toMap(e -> suffix(e.getValue()), Map.Entry::getKey));

    private EventHeaders() {}

    static void fromAttributes(Map<String, Object> attributes, Map<String, Object> headers) {
        Map<String, Object> clashing = new HashMap<>();
        attributes.forEach((name, value) -> {
            if (STANDARD.containsKey(name)) {
                headers.put(STANDARD.get(name), value);
            } else if (BY_SUFFIX.containsKey(name) || name.equals(EXTENSIONS)) {
                clashing.put(name, value);
            } else {
                headers.put(PREFIX + Character.toUpperCase(name.charAt(0)) + name.substring(1), value);
            }
        });
        if (!clashing.isEmpty()) {
            headers.put(CloudEvent.CAMEL_CLOUD_EVENT_EXTENSIONS, clashing);
        }
    }

    static Map<String, Object> toAttributes(Map<String, Object> headers) {
        Map<String, Object> attributes = new LinkedHashMap<>();
        headers.forEach((header, value) -> {
            if (header.regionMatches(true, 0, PREFIX, 0, PREFIX.length())) {
                String name = suffix(header);
                if (name.equals(EXTENSIONS) && value instanceof Map<?, ?> extensions) {
                    extensions.forEach((key, extension) -> put(attributes, String.valueOf(key), extension));
                } else {
                    put(attributes, BY_SUFFIX.getOrDefault(name, name), value);
                }
            }
        });
        return attributes;
    }

    @SuppressWarnings("JavaUtilDate") // Camel's date expressions give one.
    private static void put(Map<String, Object> attributes, String name, @Nullable Object value) {
        if (value instanceof Integer || value instanceof Boolean) {
            attributes.put(name, value);
        } else if (value != null) {
            attributes.put(name, (value instanceof Date date ? date.toInstant() : value).toString());
        }
    }

    private static String suffix(String header) {
        return header.substring(PREFIX.length()).toLowerCase(Locale.ROOT);
    }
}
