package dev.wadi.client;

import dev.wadi.consume.Selection;
import dev.wadi.log.Positions;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a consumer's position both in NATS, where all replicas find it, and in the service's offset store. It is the
 * server's ack floor, so everything up to it is settled in whatever order the replicas finished. That holds for both
 * copies, so the further one is safe to go on from.
 */
record MirroredPositions(Positions shared, OffsetStore store, Selection selection) implements Positions {
    @Override
    public @Nullable Position find(String consumer) {
        Position known = shared.find(consumer);
        OffsetStore.Position own = store.load(consumer);
        if (own == null) {
            return known == null ? null : mirror(consumer, known);
        }
        if (known == null) {
            return establish(
                    consumer, new Position(null, selection.describe(), own.epoch(), own.offset(), Selection.NEVER));
        }
        return known.epoch().equals(own.epoch()) && own.offset() > known.settled()
                ? new Position(known.stream(), known.selection(), own.epoch(), own.offset(), known.end())
                : known;
    }

    @Override
    public Position establish(String consumer, Position first) {
        return mirror(consumer, shared.establish(consumer, first));
    }

    @Override
    public void save(String consumer, Position position) {
        shared.save(consumer, position);
        mirror(consumer, position);
    }

    @Override
    public void remove(String consumer) {
        shared.remove(consumer);
    }

    private Position mirror(String consumer, Position position) {
        store.save(consumer, new OffsetStore.Position(position.epoch(), position.settled()));
        return position;
    }
}
