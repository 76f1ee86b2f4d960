package dev.wadi.subscribe;

import dev.wadi.event.Attributes;
import dev.wadi.event.Json;
import dev.wadi.event.MediaType;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.ThreadLocalRandom;
import org.jspecify.annotations.Nullable;

/** News about a subscription itself. Like an event, each carries the epoch and offset to resume after. */
public record Notice(Kind kind, String epoch, long offset, Map<String, String> details) {
    public enum Kind {
        SUBSCRIBED,
        CAUGHTUP,
        CHECKPOINT,
        GAP,
        RESET,
        END;

        private final String type = Attributes.RESERVED_TYPES + name().toLowerCase(Locale.ROOT);

        public String type() {
            return type;
        }
    }

    /** As a CloudEvent on one line. The id is for connections that carry several subscriptions. */
    public byte[] toJson(@Nullable String subscriptionId) {
        Map<String, String> position = new LinkedHashMap<>();
        position.put(Attributes.OFFSET, Long.toString(offset));
        position.put(Attributes.EPOCH, epoch);
        if (subscriptionId != null) {
            position.put("subscriptionid", subscriptionId);
        }
        Map<String, String> data = new LinkedHashMap<>(position);
        data.putAll(details);

        Map<String, Object> event = new LinkedHashMap<>();
        event.put(Attributes.SPECVERSION, Attributes.VERSION);
        event.put(Attributes.ID, Long.toHexString(ThreadLocalRandom.current().nextLong()));
        event.put(Attributes.SOURCE, "/wadi");
        event.put(Attributes.TYPE, kind.type());
        event.put(Attributes.TIME, Instant.now().truncatedTo(ChronoUnit.MILLIS).toString());
        event.putAll(position);
        event.put(Attributes.DATACONTENTTYPE, MediaType.JSON);
        event.put("data", data);
        return Json.bytes(event);
    }
}
