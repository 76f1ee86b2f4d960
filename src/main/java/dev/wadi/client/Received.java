package dev.wadi.client;

import com.fasterxml.jackson.databind.DeserializationFeature;
import dev.wadi.event.Attributes;
import dev.wadi.event.Data;
import dev.wadi.event.Event;
import dev.wadi.event.Json;
import io.cloudevents.CloudEvent;
import java.io.IOException;
import java.util.Objects;

/**
 * An event as a handler gets it, with its tenant, {@code offset} and {@code epoch} among its attributes.
 *
 * @param attempt 1 for the first delivery
 */
public record Received(Event event, int attempt) {
    /** 0 for a transient event. */
    public long offset() {
        return Long.parseLong(Objects.requireNonNullElse(event.get(Attributes.OFFSET), "0"));
    }

    /** Empty for a transient event. */
    public String epoch() {
        return Objects.requireNonNullElse(event.get(Attributes.EPOCH), "");
    }

    /** The data's bytes: JSON as its publisher spelled it, text or binary. Empty for no data. */
    public byte[] bytes() {
        Data data = event.data();
        return data == null ? new byte[0] : data.toBytes(event.get(Attributes.DATACONTENTTYPE));
    }

    /** JSON data as Jackson reads it. Members that the type lacks are passed over. */
    public <T> T data(Class<T> type) throws IOException {
        return Json.MAPPER
                .readerFor(type)
                .without(DeserializationFeature.FAIL_ON_UNKNOWN_PROPERTIES)
                .readValue(bytes());
    }

    public CloudEvent cloudEvent() {
        return SdkEvents.toCloudEvent(event);
    }
}
