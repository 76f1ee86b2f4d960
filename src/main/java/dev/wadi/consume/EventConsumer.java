package dev.wadi.consume;

import dev.wadi.event.Rejection;
import dev.wadi.log.Consumers;
import dev.wadi.log.Daemons;
import dev.wadi.log.EventReader;
import dev.wadi.log.Positions;
import dev.wadi.log.Pull;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** This process's part in one consumer. Start it once, in one of the two ways; each throws a {@link Rejection}. */
public final class EventConsumer implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(EventConsumer.class);
    private static final Duration CHECK = Duration.ofSeconds(1);
    private static final Duration STOP_LIMIT = Duration.ofSeconds(5);
    private static final int MAX_FETCH = 2048;

    /** With this many events in hand or waiting for a retry, over all nodes, no new one is delivered. */
    private static final int MAX_PENDING = 20_000;

    private final List<Workers> workers = new ArrayList<>();
    private final String name;
    private final Selection selection;
    private final Policy policy;
    private final Handler handler;
    private final ConsumerStats stats;

    /** Two threads, so that a check that waits for the server does not hold up keep-alives. */
    private final ScheduledExecutorService timer;

    private @Nullable Bookmark bookmark;
    private volatile String lastProblem = "";

    public EventConsumer(String name, Selection selection, Policy policy, Handler handler, ConsumerStats stats) {
        this.name = requireName(name);
        this.selection = selection;
        this.policy = policy;
        this.handler = handler;
        this.stats = stats;
        Policy.require(
                !policy.headersOnly() || selection.filter().expression() == null,
                "filter",
                "needs the attributes that 'headersOnly' leaves out. Use tenant, types and resources");
        this.timer = Executors.newScheduledThreadPool(2, Daemons.named("wadi-consume-" + name + "-timer"));
    }

    public static String requireName(String name) {
        if (!name.matches("[A-Za-z0-9_-]{1,240}")) {
            throw Rejection.invalid(
                    "consumer",
                    "A consumer needs a name of letters, digits, '_' and '-', not " + Rejection.quote(name) + ".");
        }
        return name;
    }

    /** Removes a consumer and its position, so that its name is free. One that still runs comes back. */
    public static boolean forget(Consumers consumers, String name) {
        Positions.Position position = consumers.positions().find(requireName(name));
        if (position != null) {
            consumers.delete(position.stream(), name);
            consumers.positions().remove(name);
        }
        return position != null;
    }

    /** Shares the events with every process that uses this name. Each is handled at least once, or is a dead letter. */
    public void startShared(Consumers consumers, Positions positions) {
        Consumers.Spec spec = new Consumers.Spec(
                name,
                selection.stream(),
                selection.subject(),
                selection.slice(),
                selection.discards(),
                policy.headersOnly(),
                policy.ordered() ? 1 : MAX_PENDING,
                policy.ackWait(),
                policy.inactivity());
        Bookmark place = new Bookmark(consumers, positions, spec, selection, handler, stats);
        bookmark = place;
        Attempts attempts = new Attempts(name, policy, handler, stats, consumers.deadLetters());
        // Redriven events have a thread of their own, but count towards the concurrency.
        Semaphore slots = new Semaphore(policy.concurrency(), true);
        Workers.Task attempt = delivery -> {
            slots.acquire();
            try {
                attempts.run(delivery);
            } finally {
                slots.release();
            }
        };
        Workers.Task selected = selected(attempt);
        Workers.Task bounded = delivery -> {
            // Left unsettled, because on a work queue an ack would destroy it.
            if (!place.isPastEnd(delivery.entry())) {
                selected.run(delivery);
            }
        };
        int count = policy.concurrency();
        Workers.Room room = new Workers.Room(count, MAX_FETCH);
        Duration ackWait = policy.ackWait();
        Pull redriven = consumers.deadLetters().redriven(name, ackWait);
        workers.add(new Workers(name, consumers.pull(spec), count, room, ackWait, place::isFinished, bounded));
        workers.add(
                new Workers(name + "-redriven", redriven, 1, new Workers.Room(1, 1), ackWait, () -> false, attempt));
        every(CHECK, this::check);
        start();
    }

    /** Takes every event stored from now on, for this process alone. There is no saved position and no dead letter. */
    public void startOwn(EventReader reader) {
        Policy.require(
                selection.stream() == null
                        && selection.subject() == null
                        && selection.start() == Selection.NOW
                        && selection.end() == Selection.NEVER
                        && !policy.ordered()
                        && !policy.headersOnly(),
                "perNode",
                "cannot go with stream, subject, start, end, ordered or headersOnly");
        workers.add(new Workers(
                name,
                reader.feed(name, policy.ackWait(), policy.maxDeliveries()),
                policy.concurrency(),
                new Workers.Room(MAX_FETCH, MAX_FETCH),
                policy.ackWait(),
                () -> false,
                selected(new Attempts(name, policy, handler, stats, null)::run)));
        start();
    }

    private Workers.Task selected(Workers.Task task) {
        if (selection.admitsAll()) {
            return task;
        }
        return delivery -> {
            if (selection.admits(delivery.entry().event())) {
                task.run(delivery);
            } else {
                delivery.ack();
            }
        };
    }

    private void start() {
        every(Workers.TICK, () -> workers.forEach(Workers::tick));
        workers.forEach(Workers::start);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Runs until the timer is shut down.
    private void every(Duration period, Runnable task) {
        timer.scheduleWithFixedDelay(task, period.toMillis(), period.toMillis(), TimeUnit.MILLISECONDS);
    }

    private void check() {
        try {
            if (bookmark != null) {
                bookmark.check();
            }
            lastProblem = "";
        } catch (RuntimeException e) {
            stats.lag = Double.NaN;
            if (!timer.isShutdown() && !e.toString().equals(lastProblem)) {
                LOG.warn("The consumer {} cannot check its position: {}", name, e.getMessage());
            }
            lastProblem = e.toString();
        }
    }

    /** Gives the events in hand five seconds to finish. All others go back, for another process or the next start. */
    @Override
    public void close() {
        long deadline = System.nanoTime() + STOP_LIMIT.toNanos();
        workers.forEach(Workers::stopTaking);
        workers.forEach(group -> group.close(deadline));
        timer.shutdown();
        check();
        stats.lag = Double.NaN;
    }
}
