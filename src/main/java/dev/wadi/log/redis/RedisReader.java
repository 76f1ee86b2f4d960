package dev.wadi.log.redis;

import dev.wadi.log.Bounds;
import dev.wadi.log.Entry;
import dev.wadi.log.EntryDecoder;
import dev.wadi.log.EventReader;
import dev.wadi.log.LocalFeed;
import dev.wadi.log.Page;
import dev.wadi.log.PageFiller;
import dev.wadi.log.Parcels;
import dev.wadi.log.Pull;
import dev.wadi.log.Query;
import dev.wadi.log.Subjects;
import io.vertx.redis.client.Command;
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
    /** A stretch is asked for in steps, so that the server prepares one while the one before is parsed. */
    private static final int STEP_ENTRIES = 250;

    /** A page that has not filled gets this many stretches, each longer than the last. */
    private static final int MAX_STRETCHES = 5;

    private static final int MAX_STRETCH_ENTRIES = 2000;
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
        PageFiller page = new PageFiller(query);
        long span = query.maxEvents();
        for (int stretch = 1; ; stretch++) {
            Bounds bounds = readStretch(query, Math.min(span, MAX_STRETCH_ENTRIES), page);
            if (page.isFull()
                    || stretch == MAX_STRETCHES
                    || page.through() >= Math.min(query.until(), bounds.last())
                    || !bounds.epoch().equals(query.epoch())) {
                return page.finish(bounds);
            }
            span *= 8;
        }
    }

    private Bounds readStretch(Query query, long span, PageFiller page) {
        Response plan = link.call(link.script("reach")
                .arg(page.through() + 1)
                .arg(query.until())
                .arg(span)
                .arg(query.maxBytes()));
        long reach = plan.get(3).toLong();
        List<CompletableFuture<@Nullable Response>> steps = new ArrayList<>();
        for (long from = Math.max(page.through() + 1, bounds(plan).first()); from <= reach; from += STEP_ENTRIES) {
            steps.add(link.send(
                    link.command(Command.XRANGE, "log").arg(from).arg(Math.min(reach, from + STEP_ENTRIES - 1))));
        }
        var after = link.send(link.script("bounds"));
        String beginning = subjects.beginning(query.slice());
        for (var step : steps) {
            for (Response entry : Objects.requireNonNull(link.await(step))) {
                EntryDecoder.Stored stored = stored(query.epoch(), entry);
                if (stored.subject().startsWith(beginning)) {
                    page.offer(stored.offset(), stored.json().length, decoder.decode(stored, false));
                }
            }
        }
        page.passTo(reach);
        return bounds(Objects.requireNonNull(link.await(after)));
    }

    /** From an entry of a stream, in the layout that log.lua describes. */
    static EntryDecoder.Stored stored(String epoch, Response entry) {
        String id = entry.get(0).toString();
        Response fields = entry.get(1);
        String field = fields.get(0).toString();
        int space = field.indexOf(' ');
        return new EntryDecoder.Stored(
                epoch,
                Long.parseLong(id, 0, id.indexOf('-'), 10),
                space < 0 ? field : field.substring(0, space),
                fields.get(1).toBytes(),
                space >= 0,
                fields.size() > 3 ? Parcels.headers(fields.get(3).toString()) : name -> null);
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
