package dev.wadi.consume;

import static dev.wadi.consume.Selection.BEGINNING;
import static dev.wadi.consume.Selection.NEVER;
import static dev.wadi.consume.Selection.NOW;
import static dev.wadi.testing.Programs.PATIENCE;
import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wadi.log.DeadLetters;
import dev.wadi.log.Entry;
import dev.wadi.log.Pull;
import dev.wadi.log.Trace;
import dev.wadi.testing.Api;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;

/** What consumers promise on every back end. A back end's test extends this. */
public abstract class ConsumerContract extends Fixture {
    private static final Policy HEADERS_ONLY = new Policy(1, false, true, ACK_WAIT, 3, List.of(Duration.ZERO), null);

    /** Makes the log drop its oldest events, as its limits would. It may store more events to that end. */
    protected abstract void expireThrough(long offset) throws Exception;

    protected int largestEvent() {
        return 1 << 20;
    }

    @Test
    void aNewConsumerStartsWhereItIsTold() {
        store("a", 3);
        Running beginning = start("beginning", ALL, QUICK, SUCCEED);
        Running offset = start("offset", select(3, NEVER), QUICK, SUCCEED);
        Running end = start("end", select(NOW, NEVER), QUICK, SUCCEED);
        store("a", 1);

        assertThat(beginning.offsets(4)).isEqualTo(range(1, 4));
        assertThat(offset.offsets(2)).isEqualTo(range(3, 4));
        assertThat(end.next().headers().get(Trace.PARENT)).isEqualTo(TRACE.parent());
        assertThat(end.entries).isEmpty();
    }

    @Test
    void processesOfOneNameShareTheEventsAndEachRunsAsManyAtOnceAsItMay() {
        CountDownLatch allBusy = new CountDownLatch(8);
        Handler together = (entry, attempt) -> {
            allBusy.countDown();
            allBusy.await();
        };
        Running one = start("shared", ALL, policy(4, false, 3), together);
        Running two = start("shared", ALL, policy(4, false, 3), together);
        store("a", 500);

        eventually().until(() -> one.stats.handled.sum() + two.stats.handled.sum() == 500);
        List<Entry> all = new ArrayList<>(one.entries);
        all.addAll(two.entries);
        assertThat(all).map(Entry::offset).containsExactlyInAnyOrderElementsOf(range(1, 500));
    }

    @Test
    void aStepThatOutlastsTheAckWaitInABurstLeadsToNoRedelivery() {
        Handler slowOnce = (entry, attempt) -> {
            if (entry.offset() == 2000) {
                // The passing of ack waits is what is tested.
                TimeUnit.MILLISECONDS.sleep(ACK_WAIT.toMillis() * 5 / 2);
            }
        };
        Running shared = start("slow", ALL, QUICK, slowOnce);
        Running own = startOwn("own", QUICK, slowOnce);
        store("a", 4000);

        assertThat(shared.offsets(4000)).isEqualTo(range(1, 4000));
        assertThat(own.offsets(4000)).isEqualTo(range(1, 4000));
        assertThat(shared.drained().entries).isEmpty();
        assertThat(own.entries).isEmpty();
    }

    @Test
    void orderedHoldsLaterEventsInEveryProcessUntilAFailingOneIsSettled() {
        List<Long> order = new ArrayList<>();
        Handler secondFails = (entry, attempt) -> {
            synchronized (order) {
                order.add(entry.offset());
            }
            if (entry.offset() == 2) {
                FAIL.handle(entry, attempt);
            }
        };
        Running one = start("ordered", ALL, policy(1, true, 3), secondFails);
        Running two = start("ordered", ALL, policy(1, true, 3), secondFails);
        store("a", 4);

        eventually().until(() -> one.stats.handled.sum() + two.stats.handled.sum() == 3);
        assertThat(order).containsExactly(1L, 2L, 2L, 2L, 3L, 4L);
    }

    @Test
    void aFailingEventDoesNotHoldOthersUpWhileItWaitsOutItsBackoff() {
        Policy patient = new Policy(1, false, false, ACK_WAIT, 3, List.of(Duration.ofHours(1)), null);
        Running consumer = start("patient", ALL, patient, FAIL);
        store("a", 3);

        assertThat(consumer.offsets(3)).isEqualTo(range(1, 3));
        eventually().during(ACK_WAIT.multipliedBy(3).dividedBy(2)).until(consumer.entries::isEmpty);
        eventually().until(() -> consumer.stats.lag() == 3);
    }

    @Test
    void aDeadLetterOutlivesItsEventAndIsRedrivenToItsConsumerAlone() throws Exception {
        AtomicBoolean broken = new AtomicBoolean(true);
        Running failing = start(
                "failing",
                select(BEGINNING, NEVER, "a"),
                QUICK,
                (e, n) -> (broken.get() ? FAIL : SUCCEED).handle(e, n));
        Running other = start("other", select(BEGINNING, NEVER, "a"), QUICK, SUCCEED);
        store("a", 1);
        DeadLetters letters = log.consumers().deadLetters();
        DeadLetters.Letter letter = awaitLetters("failing", 1).get(0);
        assertThat(letter.attempts()).isEqualTo(3);
        assertThat(letter.error()).contains("no luck");
        assertThat(failing.offsets(3)).containsOnly(1L);
        Entry original = other.next();
        expireThrough(1);

        assertThat(letters.redrive("other", letter.id())).isFalse();
        assertThat(letters.redrive("failing", letter.id())).isTrue();
        assertThat(failing.offsets(3)).containsOnly(1L);
        awaitLetters("failing", 1);
        broken.set(false);
        letters.redrive("failing", letter.id());

        Entry again = failing.next();
        assertThat(again.event().toString()).isEqualTo(original.event().toString());
        assertThat(again.headers().get(Trace.PARENT)).isEqualTo(TRACE.parent());
        eventually().until(() -> letters.entry(letter) == null);
        assertThat(letters.list(null, null, 10).letters()).isEmpty();
        assertThat(other.entries).isEmpty();
    }

    @Test
    void anEventOfNearlyTheLargestSizeFitsAsADeadLetter() {
        start("big", ALL, policy(1, false, 1), (entry, attempt) -> {
            throw new IllegalStateException("e".repeat(5000));
        });
        append(List.of("{\"type\":\"a\",\"source\":\"/s\",\"data\":\"" + "x".repeat(largestEvent() - 500) + "\"}"));

        DeadLetters.Letter letter = awaitLetters("big", 1).get(0);
        assertThat(log.consumers().deadLetters().entry(letter)).isNotNull();
        assertThat(log.consumers().deadLetters().drop("big", letter.id())).isTrue();
        assertThat(log.consumers().deadLetters().entry(letter)).isNull();
    }

    @Test
    void theEventThatAProcessDiedOnIsADeadLetterAndOneFetchedBesideItGetsItsTurn() throws Exception {
        store("a", 2);
        log.consumers().declare(spec("died"), 1);
        try (Pull dying = log.consumers().pull(spec("died"))) {
            Entry fatal = eventually()
                    .until(() -> dying.next(2, PATIENCE), d -> d != null)
                    .entry();
            eventually().until(() -> dying.next(1, PATIENCE), d -> d != null);
            log.consumers().deadLetters().beginLast("died", fatal.id());
        }

        Running successor = start("died", ALL, policy(1, false, 1), SUCCEED);

        DeadLetters.Letter letter = awaitLetters("died", 1).get(0);
        assertThat(letter.offset()).isEqualTo(1);
        assertThat(letter.attempts()).isEqualTo(1);
        assertThat(letter.error()).contains("died");
        assertThat(successor.drained().entries).map(Entry::offset).containsExactly(2L);
    }

    @Test
    void aBoundedReplayRetriesWithinItsBoundsAndKeepsThemOverARestart() {
        store("a", 4);
        Running first = start("replay", select(2, NOW), QUICK, (entry, attempt) -> {
            if (entry.offset() == 4 && attempt == 1) {
                store("a", 3);
                FAIL.handle(entry, attempt);
            }
        });
        assertThat(first.offsets(4)).containsExactly(2L, 3L, 4L, 4L);
        first.drained().stop();

        assertThat(start("replay", select(2, NOW), QUICK, SUCCEED).drained().entries)
                .isEmpty();
        assertThat(first.entries).isEmpty();
    }

    @Test
    void aNameKeepsItsPositionUnderAnotherPolicyAndRefusesAnotherSelection() {
        Running first = start("kept", select(NOW, NEVER, "a", "b"), QUICK, SUCCEED);
        store("a", 1);
        first.next();
        first.stop();
        store("c", 1);
        store("b", 1);

        assertThatThrownBy(() -> start("kept", select(NOW, NEVER, "a", "c"), QUICK, SUCCEED))
                .hasMessageContainingAll("types: [a, b]", "types: [a, c]", "Use a new name");
        assertThatThrownBy(() -> start("kept", select(NOW, NEVER, "a", "b"), HEADERS_ONLY, SUCCEED))
                .hasMessageContaining("headersOnly");
        Policy other = new Policy(1, true, false, Duration.ofSeconds(9), 9, List.of(Duration.ZERO), null);
        assertThat(start("kept", select(NOW, NEVER, "b", "a"), other, SUCCEED)
                        .next()
                        .offset())
                .isEqualTo(3);
    }

    @Test
    void headersOnlyGivesTheValuesOfTheSubject() {
        store("b", 1);

        Entry outline = start("outline", ALL, HEADERS_ONLY, SUCCEED).next();

        assertThat(outline.headers().get(Trace.STATE)).isEqualTo(TRACE.state());
        assertThat(outline.event().source()).isEqualTo("/wadi");
        assertThat(List.of(
                        outline.event().tenant(),
                        outline.event().type(),
                        outline.event().resource()))
                .containsExactly("acme", "b", "r");
    }

    @Test
    void aStopHandsBackWhatWasFetchedWithoutWaitingOutTheAckWaitOrUsingUpItsOnlyDelivery() {
        Policy once = new Policy(4, false, false, Duration.ofHours(1), 1, List.of(Duration.ZERO), null);
        store("a", 300);
        Running first = start("handover", ALL, once, SUCCEED);
        eventually().until(() -> first.entries.size() > 20);
        first.stop();

        List<Entry> all = new ArrayList<>(start("handover", ALL, once, SUCCEED).drained().entries);

        all.addAll(first.entries);
        assertThat(all).map(Entry::offset).containsExactlyInAnyOrderElementsOf(range(1, 300));
    }

    @Test
    void eventsThatExpiredWhileAConsumerWasAwayAreReported() throws Exception {
        start("away", select(NOW, NEVER, "a"), QUICK, SUCCEED).stop();
        store("a", 5);
        expireThrough(3);

        Running back = start("away", select(NOW, NEVER, "a"), QUICK, SUCCEED);

        Loss loss = back.nextLoss();
        assertThat(loss.kind()).isEqualTo(Loss.Kind.GAP);
        assertThat(loss.message()).contains("offsets 1 to 3");
        assertThat(back.offsets(2)).isEqualTo(range(4, 5));
    }

    @Test
    void aQuietConsumerReportsNothingWhenOthersEventsExpire() throws Exception {
        Running quiet = start("quiet", select(NOW, NEVER, "a"), QUICK, SUCCEED);
        store("b", 5);
        quiet.drained();
        expireThrough(5);

        assertThat(quiet.drained().losses).isEmpty();
    }

    @Test
    void aRemovedConsumerComesBackAtItsPositionAndSaysSo() {
        Running first = start("removed", select(NOW, NEVER), QUICK, SUCCEED);
        store("a", 2);
        first.drained().stop();
        log.consumers().delete(null, "removed");
        store("a", 1);

        Running second = start("removed", select(NOW, NEVER), QUICK, SUCCEED);
        assertThat(second.nextLoss().kind()).isEqualTo(Loss.Kind.RECREATED);
        assertThat(second.drained().offsets(1)).containsExactly(3L);

        log.consumers().delete(null, "removed");
        store("a", 1);
        assertThat(second.nextLoss().kind()).isEqualTo(Loss.Kind.RECREATED);
        assertThat(second.next().offset()).isEqualTo(4);
    }

    @Test
    void thePreviousOffsetIsTheLastOneOnTheSameSubject() {
        append(IntStream.range(0, 60).mapToObj(i -> Api.event("a", "r" + i % 7)).toList());
        Running reader = start("reader", ALL, QUICK, SUCCEED);

        for (int offset = 1; offset <= 60; offset++) {
            assertThat(log.consumers().previous(null, reader.next())).isEqualTo(Math.max(0, offset - 7));
        }
    }
}
