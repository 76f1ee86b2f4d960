package dev.wadi.log.jetstream;

import dev.wadi.event.Json;
import dev.wadi.log.Positions;
import io.nats.client.api.MessageInfo;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Positions as JSON in the ledger. */
record JetStreamPositions(Ledger ledger) implements Positions {
    @Override
    public @Nullable Position find(String consumer) {
        MessageInfo saved = ledger.get(key(consumer));
        return saved == null ? null : Ledger.read(saved.getData(), Position.class);
    }

    @Override
    public Position establish(String consumer, Position first) {
        return ledger.putFirst(key(consumer), Json.bytes(first))
                ? first
                : Objects.requireNonNullElse(find(consumer), first);
    }

    @Override
    public void save(String consumer, Position position) {
        ledger.put(key(consumer), null, Json.bytes(position));
    }

    @Override
    public void remove(String consumer) {
        ledger.remove(key(consumer));
    }

    private static String key(String consumer) {
        return "position." + consumer;
    }
}
