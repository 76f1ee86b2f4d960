package dev.wadi.log.kafka;

import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Objects;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Settings for the Kafka endpoint of Azure Event Hubs, as Microsoft's "Recommended configurations" give them. */
public final class EventHubs {
    /** The service closes a connection that sends a request of more than 1,046,528 bytes. */
    static final int MAX_REQUEST_BYTES = 1_000_000;

    private static final Pattern ENDPOINT = Pattern.compile("(?i)sb://([a-z0-9.-]+)(:\\d{1,5})?/?");

    /** Azure drops a connection that is idle for 240 s, without a word. */
    private static final String IDLE_MILLIS = "180000";

    private EventHubs() {}

    /** Throws an IllegalArgumentException that says what is expected, and never the string. */
    public static Map<String, String> properties(String connectionString) {
        Map<String, String> parts = new HashMap<>();
        Pattern.compile(";")
                .splitAsStream(connectionString)
                .map(part -> part.split("=", 2))
                .filter(pair -> pair.length == 2)
                .forEach(pair -> parts.put(pair[0].strip().toLowerCase(Locale.ROOT), pair[1].strip()));
        Matcher endpoint = ENDPOINT.matcher(parts.getOrDefault("endpoint", ""));
        if (parts.containsKey("sharedaccesssignature")) {
            throw new IllegalArgumentException("holds a signature, which the Kafka endpoint does not take. Use a key");
        }
        if (!endpoint.matches()
                || !parts.containsKey("sharedaccesskeyname")
                || !parts.containsKey("sharedaccesskey")
                || !connectionString.matches("[ -~&&[^\"\\\\]]+")) {
            throw new IllegalArgumentException(
                    "is not like Endpoint=sb://NAME.servicebus.windows.net/;SharedAccessKeyName=...;SharedAccessKey=...");
        }
        if (parts.containsKey("entitypath")) {
            throw new IllegalArgumentException("is for one event hub, and Wadi uses two. Take one of the namespace");
        }
        return Map.ofEntries(
                Map.entry(
                        "bootstrap.servers",
                        endpoint.group(1) + Objects.requireNonNullElse(endpoint.group(2), ":9093")),
                Map.entry("security.protocol", "SASL_SSL"),
                Map.entry("sasl.mechanism", "PLAIN"),
                Map.entry(
                        "sasl.jaas.config",
                        "org.apache.kafka.common.security.plain.PlainLoginModule required"
                                + " username=\"$ConnectionString\" password=\"" + connectionString + "\";"),
                Map.entry("connections.max.idle.ms", IDLE_MILLIS),
                Map.entry("metadata.max.age.ms", IDLE_MILLIS),
                Map.entry("metadata.max.idle.ms", IDLE_MILLIS),
                Map.entry("max.request.size", Integer.toString(MAX_REQUEST_BYTES)),
                Map.entry("request.timeout.ms", "60000"),
                Map.entry("delivery.timeout.ms", "121000"),
                Map.entry("compression.type", "none"));
    }
}
