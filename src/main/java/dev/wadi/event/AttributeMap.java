package dev.wadi.event;

import java.util.AbstractMap;
import java.util.Arrays;
import java.util.Collections;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.function.BiConsumer;
import org.jspecify.annotations.Nullable;

/** An event's few attributes, in their order and in two arrays: every event copies them twice, and hashing cost more. */
final class AttributeMap extends AbstractMap<String, Object> {
    /** For a publisher's own attributes. It bounds the linear search. */
    static final int MAX_SIZE = 256;

    private static final int ROOM = 6;

    private String[] names;
    private Object[] values;
    private int size;

    AttributeMap() {
        names = new String[2 * ROOM];
        values = new Object[2 * ROOM];
    }

    AttributeMap(AttributeMap other) {
        size = other.size;
        names = Arrays.copyOf(other.names, size + ROOM);
        values = Arrays.copyOf(other.values, size + ROOM);
    }

    static AttributeMap of(Map<String, Object> attributes) {
        if (attributes instanceof AttributeMap own) {
            return own;
        }
        AttributeMap copy = new AttributeMap();
        attributes.forEach(copy::put);
        return copy;
    }

    @Override
    public int size() {
        return size;
    }

    @Override
    public boolean containsKey(Object name) {
        return indexOf(name) >= 0;
    }

    @Override
    public @Nullable Object get(Object name) {
        int index = indexOf(name);
        return index < 0 ? null : values[index];
    }

    @Override
    public @Nullable Object put(String name, Object value) {
        int index = indexOf(name);
        if (index >= 0) {
            Object before = values[index];
            values[index] = value;
            return before;
        }
        if (size >= MAX_SIZE && isOwn(name) && countOwn() >= MAX_SIZE) {
            throw Rejection.invalid(
                    "body", "An event has at most " + MAX_SIZE + " attributes. Move values into 'data'.");
        }
        if (size == names.length) {
            names = Arrays.copyOf(names, 2 * size);
            values = Arrays.copyOf(values, 2 * size);
        }
        names[size] = name;
        values[size++] = value;
        return null;
    }

    @Override
    public @Nullable Object remove(Object name) {
        int index = indexOf(name);
        if (index < 0) {
            return null;
        }
        Object before = values[index];
        size--;
        System.arraycopy(names, index + 1, names, index, size - index);
        System.arraycopy(values, index + 1, values, index, size - index);
        return before;
    }

    void removeValue(Object unwanted) {
        for (int i = size - 1; i >= 0; i--) {
            if (unwanted.equals(values[i])) {
                remove(names[i]);
            }
        }
    }

    String name(int index) {
        return names[index];
    }

    Object value(int index) {
        return values[index];
    }

    @Override
    public void forEach(BiConsumer<? super String, ? super Object> action) {
        for (int i = 0; i < size; i++) {
            action.accept(names[i], values[i]);
        }
    }

    /** A snapshot. */
    @Override
    public Set<Entry<String, Object>> entrySet() {
        Set<Entry<String, Object>> entries = new LinkedHashSet<>();
        forEach((name, value) -> entries.add(Map.entry(name, value)));
        return Collections.unmodifiableSet(entries);
    }

    private long countOwn() {
        return Arrays.stream(names, 0, size).filter(AttributeMap::isOwn).count();
    }

    /** Wadi adds the others to an event that may be full. */
    private static boolean isOwn(String name) {
        return !Attributes.STAMPED.contains(name) && !name.equals("traceparent") && !name.equals("tracestate");
    }

    private int indexOf(Object name) {
        int hash = name.hashCode();
        for (int i = 0; i < size; i++) {
            if (names[i].hashCode() == hash && names[i].equals(name)) {
                return i;
            }
        }
        return -1;
    }
}
