package dev.wadi.bench;

import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;

/** Bounds the publishes that await their answer. A failed one throws. */
final class Unanswered {
    private final Queue<CompletableFuture<?>> answers = new ArrayDeque<>();
    private final int limit;

    Unanswered(int limit) {
        this.limit = limit;
    }

    Unanswered(Setup setup) {
        this(setup.atMost(Pace.UNANSWERED_EVENTS, Pace.UNANSWERED_BYTES));
    }

    void add(CompletableFuture<?> answer) {
        answers.add(answer);
        if (answers.size() == limit) {
            // One wait for many answers, which is the cheapest way for a caller to bound them.
            CompletableFuture<?>[] older =
                    Stream.generate(answers::remove).limit(limit / 4).toArray(CompletableFuture<?>[]::new);
            older[older.length - 1].join();
            CompletableFuture.allOf(older).join();
        }
    }

    void awaitAll() {
        answers.forEach(CompletableFuture::join);
        answers.clear();
    }
}
