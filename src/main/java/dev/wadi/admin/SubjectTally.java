package dev.wadi.admin;

import dev.wadi.bus.Channels;
import dev.wadi.log.Subjects;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/** Counts of messages by subject, and the stream that captures each subject. Safe for any thread. */
public final class SubjectTally {
    private static final String UNCAPTURED = "NO STREAM";
    private static final String TRANSIENT = "(transient)";

    record Row(String subject, long count, String stream) {}

    /** @param unlisted messages on subjects that found no room */
    record Listing(List<Row> subjects, long unlisted) {}

    private final Map<String, Long> counts = new HashMap<>();
    private final int limit;
    private Map<String, String> streams = Map.of();
    private int captured;
    private long unlisted;

    /** @param limit applies to captured subjects and to the others apart, so that busy streams cannot hide a mistake */
    public SubjectTally(int limit) {
        this.limit = limit;
    }

    /** @param current each subject filter of each stream, and that stream's name */
    synchronized void streams(Map<String, String> current) {
        streams = current;
    }

    /** Counts a message. True if its subject is new and has found room. */
    synchronized boolean count(String subject) {
        if (counts.computeIfPresent(subject, (known, count) -> count + 1) != null) {
            return false;
        }
        boolean stray = fate(subject).equals(UNCAPTURED);
        if ((stray ? counts.size() - captured : captured) >= limit) {
            unlisted++;
            return false;
        }
        captured += stray ? 0 : 1;
        counts.put(subject, 1L);
        return true;
    }

    public synchronized String describe(String subject) {
        return subject.replaceAll("[\\p{Cc}\\p{Cf}]", "?") + "  " + fate(subject);
    }

    /** The busiest first. */
    synchronized Listing listing() {
        return new Listing(
                counts.entrySet().stream()
                        .map(row -> new Row(row.getKey(), row.getValue(), fate(row.getKey())))
                        .sorted(Comparator.comparingLong(Row::count).reversed().thenComparing(Row::subject))
                        .toList(),
                unlisted);
    }

    public synchronized String table() {
        String rows = listing().subjects().stream()
                .map(row -> "%8d  %s%n".formatted(row.count(), describe(row.subject())))
                .collect(Collectors.joining());
        if (unlisted > 0) {
            return rows + "%8d  on further subjects: raise --max, or narrow the filter%n".formatted(unlisted);
        }
        return rows.isEmpty() ? "No message was seen.%n".formatted() : rows;
    }

    private String fate(String subject) {
        return streams.entrySet().stream()
                .filter(stream -> Subjects.covers(stream.getKey(), subject))
                .map(Map.Entry::getValue)
                .findFirst()
                .orElse(subject.startsWith(Channels.ROOT) ? TRANSIENT : UNCAPTURED);
    }
}
