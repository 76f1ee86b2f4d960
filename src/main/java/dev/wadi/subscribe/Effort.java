package dev.wadi.subscribe;

import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Queue;
import java.util.concurrent.Executor;
import java.util.function.LongSupplier;

/**
 * The time that one tenant's filter expressions take on one shard. Once they have had their part of a turn, they wait
 * while the thread serves everybody else. With nobody else, turns follow each other at once.
 */
final class Effort {
    private static final long TURN_NANOS = Duration.ofMillis(30).toNanos();

    /** An evaluation seldom takes longer, so the rest is most likely a pause of the whole process. */
    private static final long MOST_FOR_ONE_NANOS = Duration.ofMillis(5).toNanos();

    /** Each subscription is here once at most. */
    private final Queue<Runnable> waiting = new ArrayDeque<>(0);

    private final LongSupplier nanos;
    private final Executor nextTurn;
    private long spent;
    private long turn;
    private boolean turnDue;

    Effort(LongSupplier nanos, Executor nextTurn) {
        this.nanos = nanos;
        this.nextTurn = nextTurn;
    }

    boolean test(Expressions.Shared expression, Rendered event) {
        long start = nanos.getAsLong();
        boolean verdict = expression.test(event);
        spent += Math.min(nanos.getAsLong() - start, MOST_FOR_ONE_NANOS);
        if (spent > TURN_NANOS / 10) {
            askForTurn();
        }
        return verdict;
    }

    /** Stays true until {@link #turn} changes. */
    boolean isSpent() {
        return spent >= TURN_NANOS;
    }

    long turn() {
        return turn;
    }

    /** Call it only while this turn is spent. */
    void await(Runnable task) {
        waiting.add(task);
    }

    private void askForTurn() {
        if (!turnDue) {
            turnDue = true;
            nextTurn.execute(this::takeTurn);
        }
    }

    private void takeTurn() {
        turnDue = false;
        turn++;
        spent = 0;
        while (!isSpent() && !waiting.isEmpty()) {
            waiting.remove().run();
        }
    }
}
