package dev.wadi.bus;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.util.Arrays;

/** A payload on the bus: a label and a space, then the structured event. Other programs send the event alone. */
final class Envelope {
    /** Room for a node's name, a slash, a serial number and the space. */
    static final int MAX_LABEL_BYTES = 128;

    private Envelope() {}

    static byte[] wrap(String label, byte[] json) {
        byte[] payload = Arrays.copyOf((label + " ").getBytes(ISO_8859_1), label.length() + 1 + json.length);
        System.arraycopy(json, 0, payload, label.length() + 1, json.length);
        return payload;
    }

    /** Empty if there is none. */
    static String label(byte[] payload) {
        for (int i = 0; i < Math.min(payload.length, MAX_LABEL_BYTES) && payload[i] != '{'; i++) {
            if (payload[i] == ' ') {
                return new String(payload, 0, i, ISO_8859_1);
            }
        }
        return "";
    }

    static byte[] json(byte[] payload) {
        return Arrays.copyOfRange(payload, label(payload).length(), payload.length);
    }
}
