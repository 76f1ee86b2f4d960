package dev.wadi.event;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** An event held as its checked parts. */
final class BuiltEvent extends Event {
    private final AttributeMap attributes;
    private final @Nullable Data data;

    BuiltEvent(AttributeMap attributes, @Nullable Data data) {
        this.attributes = attributes;
        this.data = data;
    }

    @Override
    AttributeMap map() {
        return attributes;
    }

    @Override
    public @Nullable Data data() {
        return data;
    }

    @Override
    public byte[] toJson() {
        StringBuilder head = new StringBuilder(320);
        for (int i = 0; i < attributes.size(); i++) {
            head.append(i == 0 ? "{\"" : ",\"").append(attributes.name(i));
            if (attributes.value(i) instanceof String text) {
                Json.escape(text, head.append("\":\"")).append('"');
            } else {
                head.append("\":").append(attributes.value(i));
            }
        }
        if (data == null) {
            return head.append('}').toString().getBytes(UTF_8);
        }
        byte[] start = head.append(",\"")
                .append(data.member())
                .append("\":")
                .toString()
                .getBytes(UTF_8);
        byte[] json = Arrays.copyOf(start, start.length + data.length() + 1);
        data.copyTo(json, start.length);
        json[json.length - 1] = '}';
        return json;
    }
}
