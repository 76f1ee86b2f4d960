package dev.wadi.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.lang.ref.WeakReference;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/**
 * An event held as the text that {@link Event#toJson} wrote. Most events pass from the log to a socket with no more known
 * than their subject tells, so the other attributes are read on demand, and the data never.
 */
public final class WrittenEvent extends Event {
    private static final int MAX_KEPT_SOURCE_CHARS = 128;

    private final byte[] json;
    private final String tenant;
    private final String type;
    private final String resource;

    /** Attributes can take twenty times their text, which is all that holders count, and are cheaper to read again than to keep. */
    private volatile @Nullable WeakReference<EventParser.Head> head;

    /** Null until it is asked for, and empty if it is too long to keep. */
    private volatile @Nullable String source;

    /** The three values must be those in the text. */
    public WrittenEvent(byte[] json, String tenant, String type, String resource) {
        this.json = json;
        this.tenant = tenant;
        this.type = type;
        this.resource = resource;
    }

    public static WrittenEvent of(Event event) {
        return event instanceof WrittenEvent written
                ? written
                : new WrittenEvent(event.toJson(), event.tenant(), event.type(), event.resource());
    }

    /** A copy with {@code offset} and {@code epoch}, which this one must lack. */
    public WrittenEvent at(String epoch, long offset) {
        StringBuilder text = new StringBuilder(64).append("{\"offset\":\"").append(offset);
        byte[] stamps = Json.escape(epoch, text.append("\",\"epoch\":\""))
                .append("\",")
                .toString()
                .getBytes(UTF_8);
        byte[] placed = Arrays.copyOf(stamps, stamps.length + json.length - 1);
        System.arraycopy(json, 1, placed, stamps.length, json.length - 1);
        return new WrittenEvent(placed, tenant, type, resource);
    }

    @Override
    public String tenant() {
        return tenant;
    }

    @Override
    public String type() {
        return type;
    }

    @Override
    public String resource() {
        return resource;
    }

    /** One subscriber by source has this read for each of its tenant's events, so it spares the other attributes. */
    @Override
    public String source() {
        String kept = source;
        if (kept == null) {
            String read = EventParser.ACCEPTED.attribute(json, Attributes.SOURCE);
            kept = read.length() <= MAX_KEPT_SOURCE_CHARS ? read : "";
            source = kept;
        }
        return kept.isEmpty() ? super.source() : kept;
    }

    @Override
    public byte[] toJson() {
        return json;
    }

    @Override
    AttributeMap map() {
        return head().attributes();
    }

    @Override
    public @Nullable Data data() {
        EventParser.Head read = head();
        return read.dataStart() < 0 ? null : new Data(json, read.dataStart(), json.length - 1, read.binary());
    }

    private EventParser.Head head() {
        var kept = head;
        EventParser.Head read = kept == null ? null : kept.get();
        if (read == null) {
            read = EventParser.ACCEPTED.head(json);
            head = new WeakReference<>(read);
        }
        return read;
    }
}
