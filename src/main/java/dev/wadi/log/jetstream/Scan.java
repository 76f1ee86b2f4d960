package dev.wadi.log.jetstream;

import dev.wadi.log.Bounds;
import dev.wadi.log.Entry;
import dev.wadi.log.Page;
import dev.wadi.log.PageFiller;
import dev.wadi.log.Query;
import io.nats.client.Message;
import java.io.IOException;
import org.jspecify.annotations.Nullable;

/** Reads one slice forwards, a page at a time. After any failure it must be closed. */
final class Scan implements AutoCloseable {
    /** For each event that a page may hold. Messages that are passed over would never fill it. */
    private static final int MAX_MESSAGES = 32;

    private final FilterChoice choice = new FilterChoice();
    private final EventStream stream;
    private final MessageDecoder decoder;
    private final Query.Slice slice;
    private final String epoch;
    private final String beginning;
    private ScanConsumer consumer;
    private long through;
    private boolean readsAhead;

    /**
     * Bounds from after this consumer was made, and after the arrival of the last message that passed over an offset. They
     * hold for further pages: a consumer ends with its stream, and where no offset is missing none has expired.
     */
    private @Nullable Bounds vouching;

    /** It did not fit the last page. */
    private @Nullable Message held;

    /** @param eager whether to read ahead from the first page on, and not only once the reader has come back */
    Scan(EventStream stream, MessageDecoder decoder, Query query, boolean eager) {
        this.readsAhead = eager;
        this.stream = stream;
        this.decoder = decoder;
        this.slice = query.slice();
        this.epoch = query.epoch();
        this.beginning = stream.subjects().beginning(slice);
        this.through = query.from() - 1;
        this.consumer = open(query);
    }

    private ScanConsumer open(Query query) {
        String filter = choice.filters() && !slice.equals(Query.Slice.ALL)
                ? stream.subjects().of(slice)
                : null;
        return new ScanConsumer(stream, query.reader(), filter, through + 1);
    }

    boolean continuesAs(Query query) {
        return through + 1 == query.from() && epoch.equals(query.epoch()) && slice.equals(query.slice());
    }

    /** Every event of the slice up to here has been read. May lie past the query's end. */
    long through() {
        return through;
    }

    Page read(Query query) throws IOException, InterruptedException {
        PageFiller page = new PageFiller(query);
        fill(query, page);
        Bounds bounds = vouching;
        if (bounds == null || bounds.last() < query.until()) {
            consumer.mark();
            bounds = stream.bounds();
        }
        vouching = bounds.epoch().equals(epoch) ? bounds : null;
        return page.finish(bounds);
    }

    private void fill(Query query, PageFiller page) throws IOException, InterruptedException {
        for (int count = 0; count < MAX_MESSAGES * query.maxEvents() && !page.isDone(); count++) {
            Message message = held != null ? held : consumer.next(wanted(query), query.maxBytes());
            if (message == null) {
                vouching = null;
                page.passTo(Math.min(query.until(), consumer.nextOnLeader(through) - 1));
                through = page.through();
                return;
            }
            take(message, query, page);
            // So that the server can work while this page is sent.
            if (readsAhead) {
                consumer.askAhead(query.maxEvents(), query.maxBytes(), query.until() - through);
            }
        }
        readsAhead = true;
    }

    private void take(Message message, Query query, PageFiller page) {
        long offset = Sequences.ofStream(message);
        int size = message.getData().length;
        Entry entry = message.getSubject().startsWith(beginning) ? decoder.decode(message, epoch, offset) : null;
        held = page.offer(offset, size, entry) ? null : message;
        long passed = page.through() - through;
        through = page.through();
        if (offset > through - passed + 1 && !consumer.isWithinMark()) {
            vouching = null;
        }
        boolean inSlice = entry != null && slice.holds(entry.event());
        if (held == null
                && !slice.equals(Query.Slice.ALL)
                && choice.changesAfter(inSlice ? message.getSubject() : null, size, passed)) {
            consumer.close();
            vouching = null;
            consumer = open(query);
        }
    }

    private int wanted(Query query) {
        return (int) Math.max(1, Math.min(query.maxEvents(), query.until() - through));
    }

    @Override
    public void close() {
        consumer.close();
    }
}
