package dev.wadi.log.kafka;

import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Locale;
import java.util.NavigableMap;
import java.util.TreeMap;
import java.util.stream.LongStream;
import org.jspecify.annotations.Nullable;

/**
 * A consumer as the ledger has it. A stored format.
 *
 * <p>One node at a time reads it, for a numbered term. The node that first writes a term's key holds that term, and only
 * the highest term counts, so whatever a former holder still writes does no harm.
 *
 * @param term 0 until a node has held it
 */
record Standing(String name, Declaration declaration, long term, Ledger.@Nullable Value saved) {
    /** @param id tells it from an earlier consumer of the same name */
    record Declaration(String id, String epoch, long from) {}

    /**
     * @param leaseMillis after this long without a new checkpoint, another node may begin the next term
     * @param through every offset up to here is settled or among the runs
     */
    record Checkpoint(long leaseMillis, long through, List<List<Long>> runs) {
        static Checkpoint of(long leaseMillis, long through, NavigableMap<Long, Integer> unsettled) {
            List<List<Long>> runs = new ArrayList<>();
            unsettled.forEach((offset, begun) -> {
                List<Long> run = runs.isEmpty() ? null : runs.getLast();
                if (run != null && run.get(1) == offset - 1 && run.get(2) == begun.longValue()) {
                    run.set(1, offset);
                } else {
                    runs.add(Arrays.asList(offset, offset, begun.longValue()));
                }
            });
            return new Checkpoint(leaseMillis, through, runs);
        }

        /** How many deliveries of each unsettled offset may have begun. A run is: first, last, that number. */
        NavigableMap<Long, Integer> unsettled() {
            NavigableMap<Long, Integer> all = new TreeMap<>();
            for (List<Long> run : runs) {
                LongStream.rangeClosed(run.get(0), run.get(1))
                        .forEach(offset -> all.put(offset, run.get(2).intValue()));
            }
            return all;
        }
    }

    static String key(String name) {
        return "consumer/" + name;
    }

    static String terms(String name) {
        return "term/" + name + "/";
    }

    /** Null if there is no such consumer. */
    static @Nullable Standing of(Ledger ledger, String name) {
        Ledger.Value declared = ledger.get(key(name));
        if (declared == null) {
            return null;
        }
        Declaration declaration = declared.as(Declaration.class);
        String prefix = terms(name) + declaration.id() + "/";
        var latest = ledger.under(prefix).lastEntry();
        return latest == null
                ? new Standing(name, declaration, 0, null)
                : new Standing(
                        name,
                        declaration,
                        Long.parseLong(latest.getKey().substring(prefix.length())),
                        latest.getValue());
    }

    String keyOfTerm(long number) {
        return terms(name) + declaration.id() + "/" + String.format(Locale.ROOT, "%019d", number);
    }

    long version() {
        return saved == null ? 0 : saved.version;
    }

    Checkpoint checkpoint() {
        return saved == null ? new Checkpoint(0, declaration.from() - 1, List.of()) : saved.as(Checkpoint.class);
    }
}
