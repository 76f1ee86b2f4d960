package dev.wadi.log.kafka;

import dev.wadi.log.Bounds;
import dev.wadi.log.Entry;
import dev.wadi.log.EntryDecoder;
import dev.wadi.log.EventReader;
import dev.wadi.log.LocalFeed;
import dev.wadi.log.Page;
import dev.wadi.log.PageFiller;
import dev.wadi.log.Pull;
import dev.wadi.log.Query;
import dev.wadi.log.Subjects;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.function.Function;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Reads history through scans, which it keeps between pages. Kafka cannot pick out a slice, so that is done here. */
final class KafkaReader implements EventReader, AutoCloseable {
    /** Past this many, the scan that has waited longest is closed. */
    private static final int MAX_PARKED = 6;

    /** Well within the time after which a network may drop an idle connection. */
    private static final Duration PARKED = Duration.ofMinutes(1);

    /** A page that has not filled by then is given as it is. */
    private static final Duration PAGE_TIME = Duration.ofMillis(500);

    private static final Duration FETCH_WAIT = Duration.ofMillis(5);

    /** @param finished its reader wanted no more */
    private record Parked(Scan scan, long through, boolean finished, long since) {}

    private final Deque<Parked> parked = new ConcurrentLinkedDeque<>();
    private final Topic topic;
    private final Subjects subjects;
    private final EntryDecoder decoder;

    KafkaReader(Topic topic, Subjects subjects) {
        this.topic = topic;
        this.subjects = subjects;
        this.decoder = new EntryDecoder(subjects);
    }

    @Override
    public Bounds bounds() {
        return topic.bounds(Duration.ZERO);
    }

    /** Gives null for a message outside the slice, and for one that is no event. */
    Function<EntryDecoder.Stored, @Nullable Entry> decoder(Query.Slice slice, boolean headersOnly) {
        String beginning = slice.equals(Query.Slice.ALL) ? "" : subjects.beginning(slice);
        return stored -> {
            Entry entry = stored.subject().startsWith(beginning) ? decoder.decode(stored, headersOnly) : null;
            return entry != null && slice.holds(entry.event()) ? entry : null;
        };
    }

    @Override
    public Page read(Query query) {
        Scan scan = scanFor(query);
        try {
            return fill(scan, query).finish(topic.boundsReaching(query.until()));
        } finally {
            parked.addLast(new Parked(scan, scan.through(), scan.through() >= query.until(), System.nanoTime()));
            closeParked(MAX_PARKED);
        }
    }

    private PageFiller fill(Scan scan, Query query) {
        var decode = decoder(query.slice(), false);
        PageFiller page = new PageFiller(query);
        long deadline = System.nanoTime() + PAGE_TIME.toNanos();
        while (!page.isDone() && !scan.isLost()) {
            EntryDecoder.Stored next = scan.peek();
            if (next == null) {
                if (deadline - System.nanoTime() < 0) {
                    break;
                }
                scan.fetch(Topic.MOMENT);
            } else if (page.offer(next.offset(), next.json().length, decode.apply(next))) {
                scan.take();
            }
            page.passTo(scan.through());
        }
        return page;
    }

    private Scan scanFor(Query query) {
        closeParked(MAX_PARKED);
        long after = query.from() - 1;
        Scan scan = unpark(query.epoch(), candidate -> candidate.through() == after);
        if (scan != null) {
            return scan;
        }
        scan = unpark(query.epoch(), candidate -> candidate.finished() || parked.size() >= MAX_PARKED);
        if (scan == null) {
            return new Scan(topic, query.epoch(), after, FETCH_WAIT);
        }
        scan.seek(after);
        return scan;
    }

    private @Nullable Scan unpark(String epoch, Predicate<Parked> fits) {
        for (Parked candidate : List.copyOf(parked)) {
            Scan scan = candidate.scan();
            if (scan.epoch().equals(epoch) && fits.test(candidate) && parked.remove(candidate)) {
                return scan;
            }
        }
        return null;
    }

    private void closeParked(int keep) {
        for (Parked oldest : List.copyOf(parked)) {
            boolean stale = oldest.scan().isLost() || System.nanoTime() - oldest.since() > PARKED.toNanos();
            if ((stale || parked.size() > keep) && parked.remove(oldest)) {
                oldest.scan().close();
            }
        }
    }

    @Override
    public Pull feed(String name, Duration ackWait, int maxDeliveries) {
        return new LocalFeed(new Tailing(bounds()), maxDeliveries);
    }

    @Override
    public long unreadable() {
        return decoder.unreadable();
    }

    @Override
    public void close() {
        closeParked(0);
    }

    private final class Tailing implements LocalFeed.Source {
        private Scan scan;

        Tailing(Bounds now) {
            scan = new Scan(topic, now.epoch(), now.last(), Cursor.LONG_POLL);
        }

        @Override
        public @Nullable Entry next(long nanos) {
            if (scan.isLost()) {
                Bounds now = bounds();
                Scan lost = scan;
                scan = new Scan(
                        topic, now.epoch(), now.epoch().equals(lost.epoch()) ? now.last() : 0, Cursor.LONG_POLL);
                lost.close();
            }
            EntryDecoder.Stored next = scan.peek();
            if (next == null) {
                scan.fetch(Duration.ofNanos(nanos));
                next = scan.peek();
            }
            if (next == null) {
                return null;
            }
            scan.take();
            return decoder.decode(next, false);
        }

        @Override
        public void close() {
            scan.close();
        }
    }
}
