package dev.wadi.web.signalr;

import static dev.wadi.event.Rejection.invalid;
import static dev.wadi.event.Rejection.quote;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.MissingNode;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** An object in a call's argument. Names match in any letter case, and null is the same as absent. */
final class Members {
    private final Map<String, JsonNode> members = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** A mistyped filter would deliver more than was meant, so an unknown name is refused. */
    Members(String what, JsonNode object, String... names) {
        String known = String.join(", ", names);
        if (!object.isObject() && !object.isMissingNode()) {
            throw invalid(what, "'" + what + "' must be an object with some of " + known + ".");
        }
        for (Map.Entry<String, JsonNode> member : object.properties()) {
            String name = member.getKey();
            if (member.getValue().isNull()) {
                continue;
            }
            if (List.of(names).stream().noneMatch(name::equalsIgnoreCase)) {
                throw invalid(what, "'" + what + "' has no member " + quote(name) + ". Use " + known + ".");
            }
            if (members.put(name, member.getValue()) != null) {
                throw invalid(what, quote(name) + " is given twice. Keep one.");
            }
        }
    }

    JsonNode get(String name) {
        return members.getOrDefault(name, MissingNode.getInstance());
    }

    /** A string or a whole number, as text. Null if it is absent or empty. */
    @Nullable
    String text(String name) {
        String text = members.containsKey(name) ? text(name, get(name)) : "";
        return text.isEmpty() ? null : text;
    }

    /** A list of strings, or one string. */
    List<String> texts(String name) {
        JsonNode value = get(name);
        List<String> texts = new ArrayList<>();
        if (value.isArray()) {
            value.forEach(item -> texts.add(text(name, item)));
        } else if (!value.isMissingNode()) {
            texts.add(text(name, value));
        }
        return texts;
    }

    static String text(String name, JsonNode value) {
        if (value.isTextual()) {
            return value.textValue();
        }
        if (value.canConvertToExactIntegral() && value.canConvertToLong()) {
            return Long.toString(value.longValue());
        }
        throw invalid(name, "'" + name + "' takes a string, not " + quote(value) + ".");
    }
}
