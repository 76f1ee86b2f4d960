package dev.wadi.consume;

import dev.wadi.log.Daemons;
import dev.wadi.log.Pull;
import dev.wadi.log.Pull.Delivery;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.concurrent.locks.ReentrantLock;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Threads that take turns at one pull, and each handle what they took, so that an event never changes threads. Whatever
 * has been fetched, in hand or still waiting, is kept alive by {@link #tick}.
 */
final class Workers {
    static final Duration TICK = Duration.ofMillis(50);

    private static final Logger LOG = LoggerFactory.getLogger(Workers.class);
    private static final Duration POLL = Duration.ofMillis(100);
    private static final long RETRY_MILLIS = 250;

    /** For an interrupted worker to settle its event. */
    private static final long SETTLE_NANOS = Duration.ofSeconds(1).toNanos();

    interface Task {
        void run(Delivery delivery) throws InterruptedException;
    }

    /** How many events to fetch at once. Between the two, it follows the pace: slow steps leave work to other nodes. */
    record Room(int least, int most) {}

    private final ReentrantLock turn = new ReentrantLock();
    private final List<Thread> threads = new ArrayList<>();

    /** Events taken from the pull only to keep them alive. At most one fetch, as none is made until this is empty. */
    private final Queue<Delivery> waiting = new ConcurrentLinkedQueue<>();

    private final AtomicReferenceArray<@Nullable Delivery> inHand;
    private final String name;
    private final Pull pull;
    private final Room limits;
    private final long keepAliveNanos;
    private final BooleanSupplier finished;
    private final Task task;
    private volatile boolean stopping;
    private volatile int room;
    private volatile int taken;
    private int takenAtTick;
    private long keptAlive = System.nanoTime();
    private boolean healthy = true;

    Workers(String name, Pull pull, int count, Room limits, Duration ackWait, BooleanSupplier finished, Task task) {
        this.name = name;
        this.pull = pull;
        this.limits = limits;
        this.room = limits.least();
        this.keepAliveNanos = ackWait.toNanos() / 4;
        this.finished = finished;
        this.task = task;
        this.inHand = new AtomicReferenceArray<>(count);
    }

    void start() {
        for (int i = 0; i < inHand.length(); i++) {
            int slot = i;
            threads.add(Daemons.start("wadi-consume-" + name + "-" + slot, () -> work(slot)));
        }
    }

    private void work(int slot) {
        try {
            while (!stopping) {
                Delivery delivery = take();
                if (delivery != null) {
                    inHand.lazySet(slot, delivery);
                    task.run(delivery);
                    inHand.lazySet(slot, null);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Written under the lock.
    private @Nullable Delivery take() throws InterruptedException {
        turn.lockInterruptibly();
        try {
            if (stopping) {
                return null;
            }
            if (finished.getAsBoolean()) {
                waiting.clear();
                TimeUnit.NANOSECONDS.sleep(POLL.toNanos());
                return null;
            }
            Delivery delivery = waiting.poll();
            if (delivery == null) {
                delivery = pull.next(room, POLL);
                healthy = true;
            }
            if (delivery != null) {
                taken++;
            }
            return delivery;
        } catch (RuntimeException e) {
            if (healthy) {
                LOG.warn("The consumer {} waits for the log: {}", name, e.getMessage());
            }
            healthy = false;
            TimeUnit.MILLISECONDS.sleep(RETRY_MILLIS);
            return null;
        } finally {
            turn.unlock();
        }
    }

    /** To be called every {@link #TICK}, by one thread. */
    void tick() {
        int total = taken;
        room = Math.max(limits.least(), Math.min(limits.most(), total - takenAtTick));
        takenAtTick = total;
        if (System.nanoTime() - keptAlive < keepAliveNanos) {
            return;
        }
        // While a worker has the turn, either nothing is fetched or the next tick will find the turn free.
        if (gather()) {
            keptAlive = System.nanoTime();
        } else {
            keptAlive += keepAliveNanos / 2;
        }
        waiting.forEach(Delivery::keepAlive);
        for (int slot = 0; slot < inHand.length(); slot++) {
            Delivery delivery = inHand.get(slot);
            if (delivery != null) {
                delivery.keepAlive();
            }
        }
    }

    private boolean gather() {
        try {
            if (!turn.tryLock(5, TimeUnit.MILLISECONDS)) {
                return false;
            }
            try {
                for (Delivery next = pull.next(0, Duration.ZERO); next != null; next = pull.next(0, Duration.ZERO)) {
                    waiting.add(next);
                }
            } finally {
                turn.unlock();
            }
        } catch (RuntimeException e) {
            LOG.debug("The consumer {} cannot reach its fetched events: {}", name, e.getMessage());
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
        return true;
    }

    void stopTaking() {
        stopping = true;
    }

    /** Lets the events in hand finish until the deadline, interrupts the rest, and hands back all that were not begun. */
    void close(long deadlineNanos) {
        join(deadlineNanos);
        threads.forEach(Thread::interrupt);
        join(System.nanoTime() + SETTLE_NANOS);
        turn.lock();
        try {
            for (Delivery delivery = waiting.poll(); delivery != null; delivery = waiting.poll()) {
                delivery.nak(Duration.ZERO);
            }
            pull.close();
        } finally {
            turn.unlock();
        }
    }

    private void join(long deadlineNanos) {
        try {
            for (Thread thread : threads) {
                TimeUnit.NANOSECONDS.timedJoin(thread, deadlineNanos - System.nanoTime());
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }
}
