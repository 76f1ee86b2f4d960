package dev.wadi.subscribe;

import dev.wadi.log.Bounds;
import dev.wadi.log.EventReader;
import dev.wadi.log.Page;
import dev.wadi.log.Query;
import dev.wadi.quota.Shares;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * The log as subscriptions use it: a few reads at a time, tenants in turn, and equal questions asked once. Each
 * subscription has at most one question waiting, which bounds the queues.
 */
final class History {
    static final int READERS = 6;

    private static final int READERS_PER_TENANT = 4;
    private static final int LARGE_PAGE_BYTES = 1 << 20;
    private static final int SMALL_PAGE_BYTES = 64 << 10;

    /** While a tenant has its share of this much being read or waiting in sinks, its pages are small. */
    private static final long LARGE_PAGES_BUDGET = 16 << 20;

    /** A {@link Page}, ready to send. */
    record Chunk(List<Rendered> events, long through, Bounds bounds) {}

    private record Question(Query.Slice slice, String epoch, long from, int maxEvents, int maxBytes) {}

    private record Read(Query query, List<CompletableFuture<Chunk>> askers) {}

    private final EventReader log;
    private final Executor threads;
    private final DeliveryStats stats;
    private final Shares largePages = new Shares(LARGE_PAGES_BUDGET, LARGE_PAGES_BUDGET / 2);

    /** In the order of the tenants' turns. */
    private final Map<@Nullable String, Map<Question, Read>> waiting = new LinkedHashMap<>();

    private final Map<@Nullable String, Integer> running = new HashMap<>();
    private int readers;
    private @Nullable CompletableFuture<Bounds> nextBounds;
    private boolean askingBounds;

    /** The executor needs {@link #READERS} threads and one more. */
    History(EventReader log, Executor threads, DeliveryStats stats) {
        this.log = log;
        this.threads = threads;
        this.stats = stats;
    }

    /** Bounds from a moment after this call. */
    synchronized CompletableFuture<Bounds> bounds() {
        CompletableFuture<Bounds> answer = nextBounds == null ? new CompletableFuture<>() : nextBounds;
        nextBounds = answer;
        if (!askingBounds) {
            askingBounds = true;
            threads.execute(this::askBounds);
        }
        return answer;
    }

    private void askBounds() {
        CompletableFuture<Bounds> answer;
        while ((answer = takeBoundsQuestion()) != null) {
            try {
                answer.complete(log.bounds());
            } catch (RuntimeException e) {
                answer.completeExceptionally(e);
            }
        }
    }

    private synchronized @Nullable CompletableFuture<Bounds> takeBoundsQuestion() {
        CompletableFuture<Bounds> question = nextBounds;
        nextBounds = null;
        askingBounds = question != null;
        return question;
    }

    /** The size of a subscription's next page. Give it back once the page has left the sink. */
    int borrowPageBytes(String tenant) {
        return largePages.tryTake(tenant, LARGE_PAGE_BYTES) ? LARGE_PAGE_BYTES : SMALL_PAGE_BYTES;
    }

    void returnPageBytes(String tenant, int bytes) {
        if (bytes == LARGE_PAGE_BYTES) {
            largePages.add(tenant, -bytes);
        }
    }

    /** The chunk may end before or after the query's {@code until}. Cancel the future if it is no longer wanted. */
    synchronized CompletableFuture<Chunk> read(Query query) {
        CompletableFuture<Chunk> answer = new CompletableFuture<>();
        waiting.computeIfAbsent(query.slice().tenant(), tenant -> new LinkedHashMap<>())
                .computeIfAbsent(
                        new Question(query.slice(), query.epoch(), query.from(), query.maxEvents(), query.maxBytes()),
                        question -> new Read(query, new ArrayList<>()))
                .askers()
                .add(answer);
        startReads();
        return answer;
    }

    private void startReads() {
        Read read;
        while (readers < READERS && (read = takeTurn()) != null) {
            Read next = read;
            readers++;
            running.merge(next.query().slice().tenant(), 1, Integer::sum);
            threads.execute(() -> perform(next));
        }
    }

    private @Nullable Read takeTurn() {
        var turn = waiting.entrySet().stream()
                .filter(tenant -> running.getOrDefault(tenant.getKey(), 0) < READERS_PER_TENANT)
                .findFirst()
                .orElse(null);
        if (turn == null) {
            return null;
        }
        Iterator<Read> reads = turn.getValue().values().iterator();
        Read read = reads.next();
        reads.remove();
        waiting.remove(turn.getKey());
        if (!turn.getValue().isEmpty()) {
            waiting.put(turn.getKey(), turn.getValue());
        }
        return read;
    }

    private void perform(Read read) {
        try {
            if (!read.askers().stream().allMatch(CompletableFuture::isCancelled)) {
                Page page = log.read(read.query());
                stats.pages.increment();
                Chunk chunk = new Chunk(
                        page.entries().stream().map(Rendered::stored).toList(), page.through(), page.bounds());
                read.askers().forEach(asker -> asker.complete(chunk));
            }
        } catch (RuntimeException e) {
            read.askers().forEach(asker -> asker.completeExceptionally(e));
        } finally {
            finished(read);
        }
    }

    private synchronized void finished(Read read) {
        readers--;
        running.computeIfPresent(read.query().slice().tenant(), (tenant, count) -> count == 1 ? null : count - 1);
        startReads();
    }
}
