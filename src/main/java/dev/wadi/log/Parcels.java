package dev.wadi.log;

import dev.wadi.event.EventParser;
import dev.wadi.event.Json;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.Objects;

/** Entries, headers and records as bytes, for back ends that keep them as plain values. A stored format. */
public final class Parcels {
    private record Label(String epoch, long offset, String headers) {}

    private Parcels() {}

    /** One line for each of {@link Entry.Headers#NAMES}. None of their values can hold a line break. */
    public static String pack(Entry.Headers headers) {
        StringBuilder lines = new StringBuilder();
        for (String name : Entry.Headers.NAMES) {
            lines.append(Objects.requireNonNullElse(headers.get(name), "").replace('\n', ' '))
                    .append('\n');
        }
        return lines.toString().stripTrailing();
    }

    public static Entry.Headers headers(String packed) {
        return name -> {
            String[] lines = packed.split("\n", -1);
            int index = Entry.Headers.NAMES.indexOf(name);
            return index < 0 || index >= lines.length || lines[index].isEmpty() ? null : lines[index];
        };
    }

    public static byte[] pack(Entry entry) {
        return join(
                new Label(entry.epoch(), entry.offset(), pack(entry.headers())),
                entry.event().toJson());
    }

    public static Entry entry(byte[] parcel) {
        Label label = head(parcel, Label.class);
        return Entry.of(
                label.epoch(), label.offset(), EventParser.ACCEPTED.structured(rest(parcel)), headers(label.headers()));
    }

    /** A line of JSON, and then the bytes. */
    public static byte[] join(Object head, byte[] rest) {
        byte[] line = Json.bytes(head);
        return ByteBuffer.allocate(line.length + 1 + rest.length)
                .put(line)
                .put((byte) '\n')
                .put(rest)
                .array();
    }

    /** Reads the first line, which may be the only one. */
    public static <T> T head(byte[] parcel, Class<T> type) {
        try {
            return Json.MAPPER.readValue(parcel, 0, lineEnd(parcel), type);
        } catch (IOException e) {
            throw new UncheckedIOException("A stored " + type.getSimpleName() + " is damaged", e);
        }
    }

    public static byte[] rest(byte[] parcel) {
        return Arrays.copyOfRange(parcel, lineEnd(parcel) + 1, parcel.length);
    }

    private static int lineEnd(byte[] parcel) {
        int end = 0;
        while (end < parcel.length && parcel[end] != '\n') {
            end++;
        }
        return end;
    }
}
