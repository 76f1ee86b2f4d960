package dev.wadi.log.redis;

import dev.wadi.event.Rejection;
import dev.wadi.log.Backlog;
import dev.wadi.log.Condition;
import dev.wadi.log.EventWriter;
import dev.wadi.log.Outgoing;
import dev.wadi.log.Parcels;
import dev.wadi.log.Receipt;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Checks the condition, drops duplicates and appends in one call of the script, which no other client interrupts. */
final class RedisWriter implements EventWriter {
    private static final int MAX_EVENT_BYTES = 1 << 20;

    private final Backlog backlog = new Backlog();
    private final Link link;

    RedisWriter(Link link) {
        this.link = link;
    }

    @Override
    public CompletableFuture<List<Receipt>> append(List<Outgoing> events) {
        try {
            Condition condition = Condition.of(events);
            Map<UUID, Outgoing> distinct = new LinkedHashMap<>();
            for (Outgoing event : events) {
                event.requireFit(0, MAX_EVENT_BYTES);
                distinct.putIfAbsent(event.identity(), event);
            }
            Request request = request(distinct.values(), condition);
            long weight = backlog.admit(events);
            return send(request, 0)
                    .whenComplete((answer, failure) -> backlog.release(weight))
                    .thenApply(answer -> receipts(Objects.requireNonNull(answer), events, condition));
        } catch (Rejection e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private Request request(Collection<Outgoing> events, @Nullable Condition condition) {
        boolean headers = events.stream().anyMatch(event -> event.trace() != null || event.observedOffset() != null);
        Request request = link.script("append")
                .arg(DUPLICATE_WINDOW.toMillis())
                .arg(condition == null ? "" : condition.scope().toString())
                .arg(condition == null ? 0 : condition.offset())
                .arg(headers ? 4 : 3);
        for (Outgoing event : events) {
            request.arg(event.identityBytes()).arg(event.subject()).arg(event.json());
            if (headers) {
                request.arg(Parcels.pack(event.headers()));
            }
        }
        return request;
    }

    private CompletableFuture<@Nullable Response> send(Request request, int retries) {
        return link.send(request).exceptionallyCompose(failure -> {
            if (retries == Backlog.BACKOFF.size()) {
                throw Backlog.unconfirmed(
                        String.valueOf(failure.getMessage()).contains(": OOM ")
                                ? "Redis is out of memory"
                                : "Redis did not take it");
            }
            var later = CompletableFuture.delayedExecutor(
                    Backlog.BACKOFF.get(retries).toMillis(), TimeUnit.MILLISECONDS, Runnable::run);
            return CompletableFuture.runAsync(() -> {}, later).thenCompose(_ -> send(request, retries + 1));
        });
    }

    private static List<Receipt> receipts(Response answer, List<Outgoing> events, @Nullable Condition condition) {
        String epoch = answer.get(0).toString();
        long last = answer.get(1).toLong();
        if (condition != null && epoch.isEmpty()) {
            throw condition.conflict(last);
        }
        List<Receipt> receipts = new ArrayList<>(events.size());
        Map<UUID, Long> offsets = new HashMap<>();
        int nextDuplicate = 2;
        for (Outgoing event : events) {
            Long first = offsets.get(event.identity());
            if (first == null
                    && nextDuplicate < answer.size()
                    && answer.get(nextDuplicate).toInteger() == offsets.size()) {
                first = answer.get(nextDuplicate + 1).toLong();
                nextDuplicate += 2;
            }
            long offset = first == null ? ++last : first;
            offsets.put(event.identity(), offset);
            receipts.add(new Receipt(epoch, offset, first != null));
        }
        return receipts;
    }
}
