package dev.wadi.subscribe;

import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The filter expressions in use on a node. Equal ones are evaluated once for an event, whichever shard asks. */
final class Expressions {
    private final Map<Predicate<Map<String, Object>>, Shared> inUse = new HashMap<>();

    synchronized Shared acquire(Predicate<Map<String, Object>> expression) {
        Shared shared = inUse.computeIfAbsent(expression, Shared::new);
        if (++shared.users == 2) {
            shared.startRemembering();
        }
        return shared;
    }

    synchronized void release(Shared shared) {
        if (--shared.users == 0) {
            inUse.remove(shared.expression);
        }
    }

    static final class Shared {
        /** Each word holds a tag in its upper half and, for 16 events, a "known" bit and a verdict bit. */
        private static final int WORDS = 2048;

        private final Predicate<Map<String, Object>> expression;
        private int users;
        private long @Nullable [] verdicts;

        private Shared(Predicate<Map<String, Object>> expression) {
            this.expression = expression;
        }

        /** Worth its memory only once a second audience uses the expression. */
        private synchronized void startRemembering() {
            verdicts = new long[WORDS];
        }

        synchronized boolean test(Rendered event) {
            if (verdicts == null) {
                return expression.test(event.attributes());
            }
            long block = event.serial / 16;
            int index = (int) (block % WORDS);
            long tag = (block / WORDS) << 32;
            long known = 1L << (event.serial % 16 * 2);
            long word = (verdicts[index] & ~0xFFFFFFFFL) == tag ? verdicts[index] : tag;
            if ((word & known) == 0) {
                word |= expression.test(event.attributes()) ? known * 3 : known;
                verdicts[index] = word;
            }
            return (word & (known * 2)) != 0;
        }
    }
}
