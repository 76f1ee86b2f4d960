package dev.wadi.web.signalr;

import static java.nio.charset.StandardCharsets.US_ASCII;

import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.wadi.event.Json;
import dev.wadi.subscribe.Rendered;
import dev.wadi.web.Ending;
import java.util.Arrays;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** The messages that a hub sends, each with its separator. None has a null member, which the Java client refuses. */
final class Messages {
    static final int INVOCATION = 1;
    static final int COMPLETION = 3;
    static final int STREAM_INVOCATION = 4;
    static final int PING = 6;
    static final int CLOSE = 7;

    private static final byte[] UPDATE_START = invocationStart("Update");
    private static final byte[] NOTICE_START = invocationStart("Notice");
    private static final byte[] INVOCATION_END = {'"', ']', '}', Records.SEPARATOR};

    private Messages() {}

    static byte[] handshake(@Nullable Ending refusal) {
        return finish(Json.MAPPER.createObjectNode(), refusal);
    }

    static byte[] ping() {
        return finish(message(PING), null);
    }

    static byte[] completion(String invocationId, @Nullable Ending error) {
        return finish(message(COMPLETION).put("invocationId", invocationId), error);
    }

    /** For a message that has no invocation id to answer. A stock client with no handler for it logs a warning. */
    static byte[] error(Ending error) {
        ObjectNode call = message(INVOCATION).put("target", "Error");
        call.putArray("arguments").add(error.text());
        return finish(call, null);
    }

    static byte[] close(Ending ending) {
        return finish(message(CLOSE).put("allowReconnect", ending.reconnect()), ending);
    }

    static List<byte[]> updates(List<Rendered> events) {
        return events.stream()
                .map(event -> invocation(UPDATE_START, event.json()))
                .toList();
    }

    static byte[] notice(byte[] json) {
        return invocation(NOTICE_START, json);
    }

    /** JSON on one line holds no control character but a tab between its tokens, so little needs escaping. */
    private static byte[] invocation(byte[] start, byte[] json) {
        int escapes = 0;
        for (byte b : json) {
            escapes += needsEscape(b) ? 1 : 0;
        }
        byte[] out = Arrays.copyOf(start, start.length + json.length + escapes + INVOCATION_END.length);
        int at = start.length;
        for (byte b : json) {
            if (needsEscape(b)) {
                out[at++] = '\\';
            }
            out[at++] = b == '\t' ? (byte) 't' : b;
        }
        System.arraycopy(INVOCATION_END, 0, out, at, INVOCATION_END.length);
        return out;
    }

    private static boolean needsEscape(byte b) {
        return b == '"' || b == '\\' || b == '\t';
    }

    private static byte[] invocationStart(String target) {
        return ("{\"type\":" + INVOCATION + ",\"target\":\"" + target + "\",\"arguments\":[\"").getBytes(US_ASCII);
    }

    private static ObjectNode message(int type) {
        return Json.MAPPER.createObjectNode().put("type", type);
    }

    private static byte[] finish(ObjectNode message, @Nullable Ending error) {
        byte[] json = Json.bytes(error == null ? message : message.put("error", error.text()));
        byte[] record = Arrays.copyOf(json, json.length + 1);
        record[json.length] = Records.SEPARATOR;
        return record;
    }
}
