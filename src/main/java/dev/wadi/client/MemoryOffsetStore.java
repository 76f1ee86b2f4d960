package dev.wadi.client;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** Positions that last as long as the process. */
public final class MemoryOffsetStore implements OffsetStore {
    private final Map<String, Position> positions = new ConcurrentHashMap<>();

    @Override
    public @Nullable Position load(String subscription) {
        return positions.get(subscription);
    }

    @Override
    public void save(String subscription, Position position) {
        positions.put(subscription, position);
    }
}
