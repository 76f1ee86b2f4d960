package dev.wadi.chaos;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.chaos.Checker.Kind;
import dev.wadi.chaos.Checker.Violation;
import dev.wadi.chaos.History.Seen;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashSet;
import java.util.List;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The checker passes a true history, and names the fault in each doctored one. */
class CheckerTest {
    private static final Seen FIRST = new Seen(1, "a", 1);
    private static final Seen FOREIGN = new Seen(2, "b", 1);
    private static final Seen SECOND = new Seen(3, "a", 2);
    private static final Seen BURIED = new Seen(4, "a", 3);
    private static final Seen FLEETING = new Seen(0, "a", 9);

    record Forgery(String what, Kind expected, Consumer<History> edit) {
        @Override
        public String toString() {
            return what;
        }
    }

    @SafeVarargs
    private static <T> List<T> list(T... items) {
        List<T> list = new ArrayList<>();
        Collections.addAll(list, items);
        return list;
    }

    private static History truth() {
        return new History(
                list(FIRST, FOREIGN, SECOND, BURIED),
                list(list(FIRST, SECOND), list(FOREIGN), list(BURIED)),
                List.of(new History.Subscription(
                        "socket", "a", list(FIRST, SECOND, BURIED), List.of(list(FLEETING)), list())),
                List.of(new History.Consumer(
                        "route", "a", list(SECOND, FIRST, SECOND), new HashSet<>(List.of(BURIED.offset())), list())));
    }

    private static History.Subscription socket(History history) {
        return history.subscriptions().get(0);
    }

    private static History.Consumer route(History history) {
        return history.consumers().get(0);
    }

    static List<Forgery> forgeries() {
        return List.of(
                new Forgery(
                        "one tenant's id suppresses another's",
                        Kind.ACKNOWLEDGED_BUT_LOST,
                        h -> h.log().remove(FOREIGN)),
                new Forgery("a retry is stored", Kind.STORED_TWICE, h -> h.log().add(new Seen(5, "b", 1))),
                new Forgery(
                        "the log invents an event",
                        Kind.NEVER_PUBLISHED,
                        h -> h.log().add(new Seen(5, "b", 7))),
                new Forgery(
                        "an answer names another offset",
                        Kind.WRONG_OFFSET,
                        h -> h.acknowledged().set(1, List.of(new Seen(3, "b", 1)))),
                new Forgery(
                        "a batch is reversed",
                        Kind.BATCH_OUT_OF_ORDER,
                        h -> Collections.reverse(h.acknowledged().get(0))),
                new Forgery(
                        "a subscriber skips an event",
                        Kind.MISSED,
                        h -> socket(h).events().remove(SECOND)),
                new Forgery(
                        "a subscriber lacks the last event",
                        Kind.MISSED,
                        h -> socket(h).events().remove(BURIED)),
                new Forgery(
                        "a subscriber gets one twice",
                        Kind.REPEATED,
                        h -> socket(h).events().add(BURIED)),
                new Forgery(
                        "two events change places",
                        Kind.OUT_OF_ORDER,
                        h -> Collections.swap(socket(h).events(), 0, 1)),
                new Forgery(
                        "a subscriber gets another event at an offset",
                        Kind.NOT_IN_THE_LOG,
                        h -> socket(h).events().set(0, new Seen(1, "a", 8))),
                new Forgery(
                        "a subscriber gets a stranger's event",
                        Kind.ACROSS_TENANTS,
                        h -> socket(h).events().add(1, FOREIGN)),
                new Forgery(
                        "a subscriber gets a stranger's transient event",
                        Kind.ACROSS_TENANTS,
                        h -> socket(h).transients().get(0).add(new Seen(0, "b", 9))),
                new Forgery(
                        "a transient event comes twice",
                        Kind.TRANSIENT_REPEATED,
                        h -> socket(h).transients().get(0).add(FLEETING)),
                new Forgery(
                        "a subscriber is reset",
                        Kind.FALSE_LOSS,
                        h -> socket(h).losses().add("wadi.reset")),
                new Forgery(
                        "a route is told of a gap",
                        Kind.FALSE_LOSS,
                        h -> route(h).losses().add("gap")),
                new Forgery(
                        "a route skips an event",
                        Kind.NEITHER_HANDLED_NOR_DEAD,
                        h -> route(h).handled().remove(FIRST)),
                new Forgery(
                        "a dead letter vanishes",
                        Kind.NEITHER_HANDLED_NOR_DEAD,
                        h -> route(h).deadLetters().clear()),
                new Forgery(
                        "a dead letter has no event",
                        Kind.NOT_IN_THE_LOG,
                        h -> route(h).deadLetters().add(9L)),
                new Forgery(
                        "a route handles a stranger's event",
                        Kind.ACROSS_TENANTS,
                        h -> route(h).handled().add(FOREIGN)),
                new Forgery(
                        "a route buries a stranger's event",
                        Kind.ACROSS_TENANTS,
                        h -> route(h).deadLetters().add(FOREIGN.offset())));
    }

    @Test
    void aTrueHistoryPassesThoughItsRouteRepeatsAndReorders() {
        assertThat(Checker.check(truth())).isEmpty();
    }

    @ParameterizedTest
    @MethodSource("forgeries")
    void aDoctoredHistoryFailsForItsOwnReason(Forgery forgery) {
        History history = truth();
        forgery.edit().accept(history);
        assertThat(Checker.check(history)).extracting(Violation::kind).containsExactly(forgery.expected());
    }

    @Test
    void everyKindOfViolationHasAForgery() {
        assertThat(forgeries()).extracting(Forgery::expected).contains(Kind.values());
    }
}
