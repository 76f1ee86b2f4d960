package dev.wadi.log.kafka;

import dev.wadi.log.Receipt;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicInteger;

/** Gathers the receipts of one append, each set once and from any thread. */
final class Receipts {
    private final Receipt[] receipts;
    private final AtomicInteger missing;
    private final CompletableFuture<List<Receipt>> result;

    Receipts(int count, CompletableFuture<List<Receipt>> result) {
        this.receipts = new Receipt[count];
        this.missing = new AtomicInteger(count);
        this.result = result;
    }

    void set(int index, Receipt receipt) {
        receipts[index] = receipt;
        if (missing.decrementAndGet() == 0) {
            result.complete(Arrays.asList(receipts));
        }
    }

    void fail(Throwable why) {
        result.completeExceptionally(why);
    }
}
