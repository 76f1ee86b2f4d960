package dev.wadi.subscribe;

import dev.wadi.event.Rejection;
import dev.wadi.log.Bounds;
import dev.wadi.log.Query;
import dev.wadi.log.Subjects;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** What one subscription asks of the log: a question at a time, answered on its shard's thread. */
final class Questions {
    private static final Logger LOG = LoggerFactory.getLogger(Questions.class);
    private static final int MAX_NAME_PART = 48;

    interface Asker {
        void afterQuestion(boolean answered);
    }

    private final Shard shard;
    private final Asker asker;
    private @Nullable CompletableFuture<?> open;
    private String payer = "";
    private int borrowedBytes;

    Questions(Shard shard, Asker asker) {
        this.shard = shard;
        this.asker = asker;
    }

    boolean isOpen() {
        return open != null;
    }

    void bounds(Consumer<Bounds> answered) {
        ask(shard.history.bounds().copy(), answered);
    }

    void page(Selection selection, Request request, Cursor at, long until, Consumer<History.Chunk> answered) {
        payer = selection.payer();
        borrowedBytes = shard.history.borrowPageBytes(payer);
        Query.Slice slice = selection.slice();
        String reader = (request.isReplay() ? "replay-" : "subscriber-") + namePart(slice.tenant()) + "-"
                + namePart(request.client());
        Query query = new Query(
                slice,
                at.epoch(),
                at.offset() + 1,
                Math.min(until, at.to()),
                request.pageEvents(),
                borrowedBytes,
                reader);
        ask(shard.history.read(query), answered);
    }

    /** Call it once the last page has left the sink. */
    void returnPageBytes() {
        shard.history.returnPageBytes(payer, borrowedBytes);
        borrowedBytes = 0;
    }

    void forget() {
        if (open != null) {
            open.cancel(false);
            open = null;
        }
    }

    // The callback takes both outcomes. Only this very question may answer.
    @SuppressWarnings({"FutureReturnValueIgnored", "ReferenceEquality"})
    private <T> void ask(CompletableFuture<T> asked, Consumer<T> answered) {
        open = asked;
        asked.whenComplete((answer, failure) -> shard.later(() -> {
            if (open != asked) {
                return;
            }
            open = null;
            if (failure == null) {
                answered.accept(answer);
            } else if (Rejection.in(failure) == null) {
                LOG.warn("Reading history failed", failure);
            }
            asker.afterQuestion(failure == null);
        }));
    }

    private static String namePart(@Nullable String text) {
        String token = text == null ? "all" : Subjects.escape(text);
        return token.substring(0, Math.min(token.length(), MAX_NAME_PART));
    }
}
