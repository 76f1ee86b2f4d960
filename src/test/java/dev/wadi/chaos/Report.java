package dev.wadi.chaos;

import com.google.errorprone.annotations.FormatMethod;
import dev.wadi.chaos.Checker.Violation;
import java.time.Duration;
import java.time.Instant;
import java.time.LocalTime;
import java.time.ZoneId;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.stream.Collectors;

/** Prints a run as it goes, and knows whether it has failed. */
final class Report {
    private static final Duration RESUME_WITHIN = Duration.ofSeconds(10);
    private static final int MAX_FAILURES_SHOWN = 40;
    private static final String ROW = "%3s  %-8s  %-22s  %-24s %6s %10s %8s %9s %9s %9s%n";
    private static final String SUMMARY = "%-22s %5s %13s %13s %13s %13s%n";

    /** @param silences the longest time that any one client went without an answer or an event */
    record Row(
            Fault fault,
            String victim,
            Instant began,
            Duration lasted,
            Map<Pulse.Of, Duration> silences,
            long events) {}

    private final List<Row> rows = new ArrayList<>();
    private final Queue<String> failures = new ConcurrentLinkedQueue<>();
    private final boolean timed;

    Report(boolean timed) {
        this.timed = timed;
    }

    void fail(String why) {
        failures.add(why);
    }

    void add(Row row) {
        if (rows.isEmpty()) {
            print("Seconds that each fault lasted, and the longest that any one client then went without:%n");
            print(ROW, "", "at", "fault", "of", "lasted", "publishing", "delivery", "consumers", "transient", "events");
        }
        rows.add(row);
        List<Object> cells = new ArrayList<>(List.of(
                rows.size(),
                "%tT".formatted(LocalTime.ofInstant(row.began(), ZoneId.systemDefault())),
                row.fault(),
                row.victim(),
                seconds(row.lasted())));
        row.silences().values().forEach(silence -> cells.add(seconds(silence)));
        cells.add(row.events());
        print(ROW, cells.toArray());
        Duration wait = row.silences().get(Pulse.Of.PUBLISHING);
        if (timed && row.fault().killsALeader() && wait.compareTo(RESUME_WITHIN) > 0) {
            fail("Publishing took " + seconds(wait) + " s to resume after fault " + rows.size() + ", " + row.fault());
        }
    }

    void add(History history, long retries, List<Violation> violations) {
        summarise();
        print(
                "%n%,d events in the log, from %,d requests and %,d retries%n",
                history.log().size(), history.acknowledged().size(), retries);
        for (History.Subscription reader : history.subscriptions()) {
            List<History.Seen> all =
                    reader.transients().stream().flatMap(List::stream).toList();
            long distinct = all.stream().distinct().count();
            print(
                    "%-20s %,9d events, %,d transient, %,d of them again%n",
                    reader.name(), reader.events().size(), distinct, all.size() - distinct);
        }
        for (History.Consumer reader : history.consumers()) {
            long distinct = reader.handled().stream().distinct().count();
            print(
                    "%-20s %,9d events, %,d again, %,d dead letters%n",
                    reader.name(),
                    distinct,
                    reader.handled().size() - distinct,
                    reader.deadLetters().size());
        }
        violations.stream()
                .collect(Collectors.groupingBy(
                        violation -> violation.kind() + " in " + violation.where(),
                        LinkedHashMap::new,
                        Collectors.mapping(Violation::what, Collectors.toList())))
                .forEach((kind, all) ->
                        fail(kind + ", " + all.size() + " times: " + all.subList(0, Math.min(3, all.size()))));
    }

    private void summarise() {
        print("%n" + SUMMARY, "median / longest", "times", "publishing", "delivery", "consumers", "transient");
        rows.stream()
                .collect(Collectors.groupingBy(Row::fault, TreeMap::new, Collectors.toList()))
                .forEach((fault, its) -> {
                    List<Object> cells = new ArrayList<>(List.of(fault, its.size()));
                    for (Pulse.Of of : Pulse.Of.values()) {
                        List<Duration> sorted = its.stream()
                                .map(row -> row.silences().get(of))
                                .sorted()
                                .toList();
                        cells.add(seconds(sorted.get(sorted.size() / 2)) + " / " + seconds(sorted.getLast()));
                    }
                    print(SUMMARY, cells.toArray());
                });
    }

    /** True if the run has passed. */
    boolean conclude() {
        failures.stream().distinct().limit(MAX_FAILURES_SHOWN).forEach(failure -> print("FAILED: %s%n", failure));
        if (failures.isEmpty()) {
            print("No violation in %d faults.%n", rows.size());
        }
        return failures.isEmpty();
    }

    private static String seconds(Duration time) {
        return String.format(Locale.ROOT, "%.1f", time.toMillis() / 1000.0);
    }

    @FormatMethod
    private static void print(String format, Object... values) {
        System.out.printf(Locale.ROOT, format, values);
    }
}
