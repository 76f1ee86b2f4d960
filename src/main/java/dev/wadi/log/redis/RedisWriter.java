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
import java.util.List;
import java.util.Objects;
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
            Request request = link.script("append")
                    .arg(DUPLICATE_WINDOW.toMillis())
                    .arg(condition == null ? "" : condition.scope().toString())
                    .arg(condition == null ? 0 : condition.offset());
            for (Outgoing event : events) {
                event.requireFit(0, MAX_EVENT_BYTES);
                request.arg(event.identityBytes())
                        .arg(event.subject())
                        .arg(event.json())
                        .arg(Parcels.pack(event.headers()));
            }
            long weight = backlog.admit(events);
            return send(request, 0)
                    .whenComplete((answer, failure) -> backlog.release(weight))
                    .thenApply(answer -> receipts(Objects.requireNonNull(answer), condition));
        } catch (Rejection e) {
            return CompletableFuture.failedFuture(e);
        }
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
            return CompletableFuture.runAsync(() -> {}, later).thenCompose(ignored -> send(request, retries + 1));
        });
    }

    private static List<Receipt> receipts(Response answer, @Nullable Condition condition) {
        String epoch = answer.get(0).toString();
        if (condition != null && epoch.isEmpty()) {
            throw condition.conflict(answer.get(1).toLong());
        }
        List<Receipt> receipts = new ArrayList<>(answer.size());
        for (int i = 1; i < answer.size(); i++) {
            long offset = answer.get(i).toLong();
            receipts.add(new Receipt(epoch, Math.abs(offset), offset < 0));
        }
        return receipts;
    }
}
