package dev.wadi.log.redis;

import dev.wadi.log.Bounds;
import dev.wadi.log.Entry;
import dev.wadi.log.EntryDecoder;
import dev.wadi.log.EventReader;
import dev.wadi.log.LocalFeed;
import dev.wadi.log.Page;
import dev.wadi.log.Parcels;
import dev.wadi.log.Pull;
import dev.wadi.log.Query;
import dev.wadi.log.Subjects;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Reads stretches of the stream. The server keeps nothing for a reader. */
record RedisReader(Link link, Subjects subjects, EntryDecoder decoder) implements EventReader {
    /** How many values of the script's answers make one entry. */
    static final int ENTRY_VALUES = 4;

    /** A page is read in steps, so that the server prepares one while the one before is parsed. */
    private static final int STEP_EVENTS = 125;

    private static final int MAX_STEPS = 8;
    private static final int FEED_EVENTS = 1000;
    private static final int FEED_BYTES = 1 << 20;

    @Override
    public Bounds bounds() {
        return bounds(link.call(link.script("bounds")));
    }

    private static Bounds bounds(Response answer) {
        return new Bounds(
                answer.get(0).toString(), answer.get(1).toLong(), answer.get(2).toLong());
    }

    @Override
    public Page read(Query query) {
        List<Entry> entries = new ArrayList<>();
        int events = query.maxEvents();
        long bytes = query.maxBytes();
        var asked = ask(query, query.from(), events, bytes);
        for (int step = 1; ; step++) {
            Response answer = Objects.requireNonNull(link.await(asked));
            Bounds bounds = bounds(answer);
            long through = answer.get(3).toLong();
            int count = (answer.size() - 4) / ENTRY_VALUES;
            events -= count;
            for (int i = 4; i < answer.size(); i += ENTRY_VALUES) {
                bytes -= answer.get(i + 2).toBuffer().length();
            }
            boolean more = count == STEP_EVENTS
                    && events > 0
                    && bytes > 0
                    && step < MAX_STEPS
                    && through < Math.min(query.until(), bounds.last())
                    && bounds.epoch().equals(query.epoch());
            if (more) {
                asked = ask(query, through + 1, events, bytes);
            }
            for (int i = 4; i < answer.size(); i += ENTRY_VALUES) {
                Entry entry = decoder.decode(stored(bounds.epoch(), answer, i), false);
                if (entry != null && query.slice().holds(entry.event())) {
                    entries.add(entry);
                }
            }
            if (!more) {
                return new Page(entries, through, bounds);
            }
        }
    }

    private CompletableFuture<@Nullable Response> ask(Query query, long from, int events, long bytes) {
        return link.send(link.script("read")
                .arg(from)
                .arg(query.until())
                .arg(subjects.beginning(query.slice()))
                .arg(Math.min(events, STEP_EVENTS))
                .arg(bytes)
                .arg(from == query.from() ? "first" : "further"));
    }

    static EntryDecoder.Stored stored(String epoch, Response answer, int index) {
        String id = answer.get(index).toString();
        return new EntryDecoder.Stored(
                epoch,
                Long.parseLong(id, 0, id.indexOf('-'), 10),
                answer.get(index + 1).toString(),
                answer.get(index + 2).toBytes(),
                Parcels.headers(answer.get(index + 3).toString()));
    }

    @Override
    public Pull feed(String name, Duration ackWait, int maxDeliveries) {
        return new LocalFeed(new Follower(name), maxDeliveries);
    }

    @Override
    public long unreadable() {
        return decoder.unreadable();
    }

    private final class Follower implements LocalFeed.Source {
        private final Deque<Entry> fetched = new ArrayDeque<>();
        private final Doorbell doorbell = new Doorbell(link.another());
        private final String name;
        private String epoch;
        private long through;
        private boolean atEnd;

        Follower(String name) {
            Bounds now = bounds();
            this.name = name;
            this.epoch = now.epoch();
            this.through = now.last();
        }

        @Override
        public @Nullable Entry next(long nanos) throws InterruptedException {
            if (fetched.isEmpty()) {
                if (atEnd) {
                    doorbell.await(through, nanos);
                }
                Page page = read(
                        new Query(Query.Slice.ALL, epoch, through + 1, Long.MAX_VALUE, FEED_EVENTS, FEED_BYTES, name));
                if (page.bounds().epoch().equals(epoch)) {
                    fetched.addAll(page.entries());
                    through = Math.min(page.through(), page.bounds().last());
                } else {
                    epoch = page.bounds().epoch();
                    through = 0;
                }
                atEnd = through == page.bounds().last();
            }
            return fetched.poll();
        }

        @Override
        public void close() {
            doorbell.close();
        }
    }
}
