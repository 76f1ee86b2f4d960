package dev.wadi.client;

import dev.wadi.auth.Caller;
import dev.wadi.auth.Scope;
import dev.wadi.event.Attributes;
import dev.wadi.event.Event;
import dev.wadi.event.Rejection;
import dev.wadi.log.Condition;
import dev.wadi.log.EventWriter;
import dev.wadi.log.Outgoing;
import dev.wadi.log.Receipt;
import dev.wadi.log.Subjects;
import dev.wadi.log.Trace;
import dev.wadi.log.jetstream.JetStreamLog;
import dev.wadi.publish.Publication;
import dev.wadi.trace.Tracing;
import java.io.IOException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Publishes to JetStream with the steps and the writer of the gateway's publish route. */
final class DirectPath implements AutoCloseable {
    private static final int BOOKKEEPING_BYTES = 1024;

    private final Window window;
    private final Subjects subjects;
    private final JetStreamLog log;
    private final EventWriter writer;

    DirectPath(ClientConfig config, Tracing tracing, Window window) throws IOException, InterruptedException {
        this.window = window;
        this.subjects = new Subjects(config.environment());
        this.log = config.openLog();
        this.writer = tracing.watch(log.writer(), "nats", log::server);
    }

    CompletableFuture<List<Published>> publish(
            Caller caller, List<Event> events, @Nullable Condition condition, @Nullable Trace trace) {
        caller.require(Scope.PUBLISH);
        Publication publication = new Publication(events, events.size() != 1, trace, condition);
        for (int i = 0; i < events.size(); i++) {
            try {
                publication.seal(i, caller.stamp(Publication.requireUnreserved(unstamped(events.get(i)))), subjects);
            } catch (Rejection e) {
                throw publication.blame(i, e);
            }
        }
        List<Outgoing> sealed = publication.toStore();
        long weight = 0;
        for (Outgoing event : sealed) {
            // The event is held twice: as it was given, and as it is sent.
            weight += 2L * event.json().length + BOOKKEEPING_BYTES;
        }
        return window.send(weight, () -> writer.append(sealed).thenApply(receipts -> published(sealed, receipts)));
    }

    /** The gateway's parser drops a publisher's own stamps, which decides where the true ones stand in the bytes. */
    private static Event unstamped(Event event) {
        Map<String, @Nullable String> dropped = null;
        for (String name : Attributes.STAMPED) {
            if (event.get(name) != null) {
                dropped = dropped == null ? new HashMap<>() : dropped;
                dropped.put(name, null);
            }
        }
        return dropped == null ? event : event.with(dropped);
    }

    private static List<Published> published(List<Outgoing> events, List<Receipt> receipts) {
        Published[] published = new Published[receipts.size()];
        Arrays.setAll(published, i -> {
            Receipt receipt = receipts.get(i);
            return new Published(events.get(i).event().id(), receipt.epoch(), receipt.offset(), receipt.duplicate());
        });
        return List.of(published);
    }

    @Override
    public void close() {
        log.close();
    }
}
