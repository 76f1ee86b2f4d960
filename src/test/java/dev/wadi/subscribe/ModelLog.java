package dev.wadi.subscribe;

import dev.wadi.event.Data;
import dev.wadi.event.Event;
import dev.wadi.log.Bounds;
import dev.wadi.log.Entry;
import dev.wadi.log.EventReader;
import dev.wadi.log.Page;
import dev.wadi.log.Pull;
import dev.wadi.log.Query;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Random;

/** A log that takes every liberty that its contract allows, and remembers all that it ever held. */
final class ModelLog implements EventReader {
    /** One incarnation. Index 0 is offset 1; null is a message that is no event. */
    private static final class Stream {
        final List<Entry> entries = new ArrayList<>();
        long first = 1;
    }

    boolean disturbed;

    /** How many offsets the bounds leave out, as those of a new leader may. */
    int behind;

    private final List<Stream> streams = new ArrayList<>(List.of(new Stream()));
    private final Random random;
    private final Runnable disturbance;

    ModelLog(Random random, Runnable disturbance) {
        this.random = random;
        this.disturbance = disturbance;
    }

    Entry append(String tenant, String type, String resource, int dataChars) {
        Map<String, Object> attributes =
                new HashMap<>(Map.of("specversion", "1.0", "id", "i", "source", "/s", "type", type));
        attributes.putAll(Map.of("customerid", tenant, "resourceid", resource, "n", random.nextInt(10)));
        Entry entry =
                Entry.of(epoch(), last() + 1, Event.of(attributes, Data.ofText("x".repeat(dataChars))), name -> null);
        stream(epoch()).entries.add(entry);
        return entry;
    }

    void appendJunk() {
        stream(epoch()).entries.add(null);
    }

    void trim(int keep) {
        Stream stream = stream(epoch());
        stream.first = Math.max(stream.first, last() + 1 - keep);
    }

    void replace() {
        streams.add(new Stream());
    }

    String epoch() {
        return Integer.toString(streams.size() - 1);
    }

    String anyEpoch() {
        return Integer.toString(random.nextInt(streams.size()));
    }

    long last() {
        return last(epoch());
    }

    long last(String epoch) {
        return stream(epoch).entries.size();
    }

    long first(String epoch) {
        return stream(epoch).first;
    }

    /** Whether or not it has expired. */
    Entry at(String epoch, long offset) {
        return offset > last(epoch) ? null : stream(epoch).entries.get((int) offset - 1);
    }

    @Override
    public Bounds bounds() {
        disturb();
        return new Bounds(epoch(), first(epoch()), last() - behind);
    }

    @Override
    public Page read(Query query) {
        List<Entry> entries = new ArrayList<>();
        int count = 1 + random.nextInt(query.maxEvents());
        long offset = query.from();
        for (; offset <= query.until() && entries.size() < count; offset++) {
            Entry entry = offset < first(epoch()) ? null : at(epoch(), offset);
            if (entry != null && query.slice().holds(entry.event())) {
                entries.add(Entry.of(query.epoch(), offset, entry.event(), entry.headers()));
            }
            if (random.nextInt(20) == 0) {
                disturb();
            }
        }
        return new Page(entries, offset - 1, bounds());
    }

    @Override
    public Pull feed(String name, Duration ackWait, int maxDeliveries) {
        throw new UnsupportedOperationException("The test is the feed");
    }

    @Override
    public long unreadable() {
        throw new UnsupportedOperationException("A hub does not ask");
    }

    private void disturb() {
        if (disturbed) {
            disturbance.run();
        }
    }

    private Stream stream(String epoch) {
        return streams.get(Integer.parseInt(epoch));
    }
}
