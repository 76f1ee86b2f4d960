package dev.wadi.client;

import dev.wadi.event.Attributes;
import dev.wadi.event.Data;
import dev.wadi.event.Event;
import dev.wadi.event.MediaType;
import dev.wadi.event.Rejection;
import io.cloudevents.CloudEvent;
import io.cloudevents.CloudEventData;
import io.cloudevents.core.builder.CloudEventBuilder;
import java.time.OffsetDateTime;
import java.time.format.DateTimeFormatter;
import java.util.Base64;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Objects;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;

/** To and from the CloudEvents SDK. The data passes as bytes, so it is never respelled. */
public final class SdkEvents {
    private SdkEvents() {}

    /** @throws Rejection if the event breaks a rule */
    public static Event from(CloudEvent event) {
        Map<String, Object> attributes = new LinkedHashMap<>();
        // Sorted, since the SDK's sets have no order and the stored bytes should.
        for (String name : new TreeSet<>(event.getAttributeNames())) {
            attributes.put(name, attributeValue(Objects.requireNonNull(event.getAttribute(name))));
        }
        for (String name : new TreeSet<>(event.getExtensionNames())) {
            Object value = event.getExtension(name);
            if (value != null) {
                attributes.put(name, attributeValue(value));
            }
        }
        CloudEventData data = event.getData();
        return Event.of(attributes, data == null ? null : data(data.toBytes(), event.getDataContentType()));
    }

    public static CloudEvent toCloudEvent(Event event) {
        CloudEventBuilder builder = CloudEventBuilder.v1();
        event.attributes().forEach((name, value) -> {
            if (value instanceof Integer number) {
                builder.withContextAttribute(name, number);
            } else if (value instanceof Boolean flag) {
                builder.withContextAttribute(name, flag);
            } else if (name.equals(Attributes.TIME)) {
                // RFC 3339 allows a leap second and any precision; the SDK's time has neither.
                builder.withContextAttribute(
                        name,
                        value.toString().replaceFirst("(:\\d\\d):60", "$1:59").replaceFirst("(\\.\\d{9})\\d+", "$1"));
            } else if (!name.equals(Attributes.SPECVERSION)) {
                builder.withContextAttribute(name, value.toString());
            }
        });
        Data data = event.data();
        return (data == null ? builder : builder.withData(data.toBytes(event.get(Attributes.DATACONTENTTYPE)))).build();
    }

    static Object attributeValue(Object value) {
        if (value instanceof OffsetDateTime time) {
            return DateTimeFormatter.ISO_OFFSET_DATE_TIME.format(time);
        }
        if (value instanceof byte[] bytes) {
            return Base64.getEncoder().encodeToString(bytes);
        }
        return value instanceof Integer || value instanceof Boolean ? value : value.toString();
    }

    /** Without a content type, data is JSON if it can be. */
    private static @Nullable Data data(byte[] body, @Nullable String contentType) {
        try {
            return Data.ofBody(body, contentType == null ? MediaType.JSON : contentType, EventBuilder.DATA);
        } catch (Rejection e) {
            if (contentType != null) {
                throw e;
            }
            return Data.ofBytes(body);
        }
    }
}
