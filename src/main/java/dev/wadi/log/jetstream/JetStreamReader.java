package dev.wadi.log.jetstream;

import dev.wadi.log.Bounds;
import dev.wadi.log.EventReader;
import dev.wadi.log.Page;
import dev.wadi.log.Pull;
import dev.wadi.log.Query;
import java.io.IOException;
import java.time.Duration;
import java.util.Deque;
import java.util.List;
import java.util.concurrent.ConcurrentLinkedDeque;
import org.jspecify.annotations.Nullable;

/** Reads history through scans, and keeps an unfinished scan for a moment in case its reader comes back for more. */
final class JetStreamReader implements EventReader {
    /** Past this many, the scan that has waited longest is closed. */
    private static final int MAX_PARKED = 6;

    private static final long PARKED_NANOS = Duration.ofSeconds(2).toNanos();

    private record Parked(Scan scan, long since) {}

    private final Deque<Parked> parked = new ConcurrentLinkedDeque<>();
    private final EventStream stream;
    private final MessageDecoder decoder;

    JetStreamReader(EventStream stream, MessageDecoder decoder) {
        this.stream = stream;
        this.decoder = decoder;
    }

    @Override
    public Bounds bounds() {
        return stream.bounds();
    }

    @Override
    public Page read(Query query) {
        Scan scan = null;
        try {
            scan = unpark(query);
            if (scan == null) {
                // In a crowd, a scan is closed before its reader is back, and what it read ahead would be wasted.
                scan = new Scan(stream, decoder, query, parked.size() < MAX_PARKED / 2);
            }
            Page page = scan.read(query);
            if (scan.through() < query.until()) {
                parked.addLast(new Parked(scan, System.nanoTime()));
                scan = null;
            }
            return page;
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw EventStream.unavailable(e);
        } catch (IOException | IllegalStateException e) {
            throw EventStream.unavailable(e);
        } finally {
            if (scan != null) {
                scan.close();
            }
            closeParked(MAX_PARKED);
        }
    }

    @Override
    public Pull feed(String name, Duration ackWait, int maxDeliveries) {
        return new MessagePull(stream, name, new FeedSource(stream, decoder, name, ackWait, maxDeliveries));
    }

    @Override
    public long unreadable() {
        return decoder.unreadable();
    }

    void closeIdle() {
        closeParked(MAX_PARKED);
    }

    void closeAll() {
        closeParked(0);
    }

    private @Nullable Scan unpark(Query query) {
        for (Parked candidate : List.copyOf(parked)) {
            if (candidate.scan().continuesAs(query) && parked.remove(candidate)) {
                return candidate.scan();
            }
        }
        return null;
    }

    private void closeParked(int keep) {
        for (Parked oldest : List.copyOf(parked)) {
            if ((parked.size() > keep || System.nanoTime() - oldest.since() > PARKED_NANOS) && parked.remove(oldest)) {
                oldest.scan().close();
            }
        }
    }
}
