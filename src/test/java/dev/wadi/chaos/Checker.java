package dev.wadi.chaos;

import dev.wadi.chaos.History.Seen;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;

/** Judges a history by the promises. It knows nothing of servers, faults or time. */
final class Checker {
    enum Kind {
        ACKNOWLEDGED_BUT_LOST,
        STORED_TWICE,
        NEVER_PUBLISHED,
        WRONG_OFFSET,
        BATCH_OUT_OF_ORDER,
        MISSED,
        REPEATED,
        OUT_OF_ORDER,
        NOT_IN_THE_LOG,
        ACROSS_TENANTS,
        FALSE_LOSS,
        TRANSIENT_REPEATED,
        NEITHER_HANDLED_NOR_DEAD
    }

    record Violation(Kind kind, String where, Object what) {}

    private record Identity(String tenant, long id) {
        Identity(Seen event) {
            this(event.tenant(), event.id());
        }
    }

    private final List<Violation> violations = new ArrayList<>();
    private final Map<Long, Seen> byOffset = new HashMap<>();
    private final History history;

    private Checker(History history) {
        this.history = history;
        history.log().forEach(event -> byOffset.put(event.offset(), event));
    }

    static List<Violation> check(History history) {
        Checker checker = new Checker(history);
        checker.storedOnce();
        history.subscriptions().forEach(checker::onceAndInOrder);
        history.consumers().forEach(checker::atLeastOnce);
        return checker.violations;
    }

    /** Publishers retry until they are answered, so the log must hold exactly what was acknowledged. */
    private void storedOnce() {
        Map<Identity, Seen> stored = new HashMap<>();
        for (Seen event : history.log()) {
            Seen first = stored.putIfAbsent(new Identity(event), event);
            if (first != null) {
                report(Kind.STORED_TWICE, "log", List.of(first, event));
            }
        }
        for (List<Seen> request : history.acknowledged()) {
            Seen previous = null;
            for (Seen event : request) {
                Seen found = stored.remove(new Identity(event));
                if (found == null) {
                    report(Kind.ACKNOWLEDGED_BUT_LOST, "log", event);
                    continue;
                }
                if (!event.equals(byOffset.get(event.offset()))) {
                    report(Kind.WRONG_OFFSET, "log", List.of(event, found));
                }
                if (previous != null && found.offset() < previous.offset()) {
                    report(Kind.BATCH_OUT_OF_ORDER, "log", List.of(previous, found));
                }
                previous = found;
            }
        }
        stored.values().forEach(event -> report(Kind.NEVER_PUBLISHED, "log", event));
    }

    private void onceAndInOrder(History.Subscription reader) {
        Set<Long> offsets = new HashSet<>();
        long highest = 0;
        for (Seen event : reader.events()) {
            genuine(reader.name(), reader.tenant(), event);
            if (!offsets.add(event.offset())) {
                report(Kind.REPEATED, reader.name(), event);
            } else if (event.offset() < highest) {
                report(Kind.OUT_OF_ORDER, reader.name(), event);
            }
            highest = Math.max(highest, event.offset());
        }
        complete(Kind.MISSED, reader.name(), reader.tenant(), offsets, reader.losses());
        reader.transients().forEach(connection -> atMostOnce(reader, connection));
    }

    private void atMostOnce(History.Subscription reader, List<Seen> connection) {
        Set<Seen> transients = new HashSet<>();
        for (Seen event : connection) {
            if (!event.tenant().equals(reader.tenant())) {
                report(Kind.ACROSS_TENANTS, reader.name(), event);
            } else if (!transients.add(event)) {
                report(Kind.TRANSIENT_REPEATED, reader.name(), event);
            }
        }
    }

    private void atLeastOnce(History.Consumer reader) {
        Set<Long> settled = new HashSet<>(reader.deadLetters());
        for (long offset : reader.deadLetters()) {
            genuine(
                    reader.name(),
                    reader.tenant(),
                    byOffset.getOrDefault(offset, new Seen(offset, reader.tenant(), -1)));
        }
        for (Seen event : reader.handled()) {
            genuine(reader.name(), reader.tenant(), event);
            settled.add(event.offset());
        }
        complete(Kind.NEITHER_HANDLED_NOR_DEAD, reader.name(), reader.tenant(), settled, reader.losses());
    }

    private void genuine(String reader, String tenant, Seen event) {
        if (!event.tenant().equals(tenant)) {
            report(Kind.ACROSS_TENANTS, reader, event);
        } else if (!event.equals(byOffset.get(event.offset()))) {
            report(Kind.NOT_IN_THE_LOG, reader, event);
        }
    }

    private void complete(Kind otherwise, String reader, String tenant, Set<Long> offsets, List<String> losses) {
        for (Seen event : history.log()) {
            if (event.tenant().equals(tenant) && !offsets.contains(event.offset())) {
                report(otherwise, reader, event);
            }
        }
        losses.forEach(loss -> report(Kind.FALSE_LOSS, reader, loss));
    }

    private void report(Kind kind, String where, Object what) {
        violations.add(new Violation(kind, where, what));
    }
}
