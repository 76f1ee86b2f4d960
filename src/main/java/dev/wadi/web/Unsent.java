package dev.wadi.web;

import dev.wadi.quota.Quota;
import dev.wadi.quota.Shares;
import dev.wadi.subscribe.Batch;
import dev.wadi.subscribe.Notice;
import dev.wadi.subscribe.Sink;
import io.netty.channel.EventLoop;
import java.time.Duration;
import java.util.HashSet;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.TimeUnit;

/**
 * Bounds the memory that waits for one event loop's readers. A tenant that has its share is sent nothing more, which
 * loses nothing, since its subscriptions go on from the log. Its readers that have stopped are then cut off, so that
 * the others can go on.
 */
final class Unsent {
    private static final Duration SWEEP = Duration.ofMillis(100);
    private static final long STOPPED_SWEEPS = Duration.ofSeconds(3).dividedBy(SWEEP);

    private final Set<Account> holding = new HashSet<>();

    /** In the order in which they were held back. */
    private final Set<Account> heldBack = new LinkedHashSet<>();

    private final EventLoop loop;
    private final Quota quota;
    private final Shares shares;
    private final long stallSweeps;
    private boolean sweepDue;

    Unsent(EventLoop loop, Quota quota, Duration stallLimit) {
        this.loop = loop;
        this.quota = quota;
        this.shares = quota.shares();
        this.stallSweeps = Math.max(STOPPED_SWEEPS, stallLimit.dividedBy(SWEEP));
    }

    Account open(String tenant, Outbox outbox, Session session) {
        return new Account(tenant, outbox, session);
    }

    @SuppressWarnings("FutureReturnValueIgnored") // Nothing depends on the outcome.
    private void sweepSoon() {
        if (!sweepDue) {
            sweepDue = true;
            loop.schedule(this::sweep, SWEEP.toMillis(), TimeUnit.MILLISECONDS);
        }
    }

    private void sweep() {
        sweepDue = false;
        List<Account> accounts = List.copyOf(holding);
        accounts.forEach(Account::look);
        accounts.stream().filter(Account::hasStayedTooLong).toList().forEach(Account::cutOff);
        for (Account account : List.copyOf(heldBack)) {
            if (account.session.isClosed() || account.hasRoom()) {
                heldBack.remove(account);
                account.session.drained();
            }
        }
        if (!holding.isEmpty() || !heldBack.isEmpty()) {
            sweepSoon();
        }
    }

    /** One session's part. It outlives the session for as long as the last messages wait. */
    final class Account {
        private final String tenant;
        private final Outbox outbox;
        private final Session session;
        private long charged;
        private long progress;
        private int stuckSweeps;
        private boolean cut;

        private Account(String tenant, Outbox outbox, Session session) {
            this.tenant = tenant;
            this.outbox = outbox;
            this.session = session;
        }

        Sink watch(Sink sink) {
            return new Watched(sink, this);
        }

        /** Takes no lock for a reader that keeps up. */
        void update() {
            long unsent = cut ? 0 : outbox.unsent();
            if (unsent == charged) {
                return;
            }
            shares.add(tenant, unsent - charged);
            stuckSweeps = unsent < charged ? 0 : stuckSweeps;
            charged = unsent;
            if (unsent == 0) {
                holding.remove(this);
            } else if (holding.add(this)) {
                sweepSoon();
            }
        }

        /** If so, the session hears when there is room again. */
        boolean isHeldBack() {
            if (hasRoom()) {
                return false;
            }
            heldBack.add(this);
            sweepSoon();
            return true;
        }

        private boolean hasRoom() {
            return shares.hasRoom(tenant, 0);
        }

        private void look() {
            long now = outbox.progress();
            stuckSweeps = now == progress ? stuckSweeps + 1 : 0;
            progress = now;
            update();
        }

        /** While a session is open, its subscriptions watch for the stall limit themselves. */
        private boolean hasStayedTooLong() {
            return stuckSweeps >= STOPPED_SWEEPS && (!hasRoom() || (session.isClosed() && stuckSweeps >= stallSweeps));
        }

        private void cutOff() {
            if (stuckSweeps < stallSweeps) {
                quota.refusals().count().increment();
            }
            session.end(Ending.STALLED);
            if (outbox.unsent() > 0) {
                outbox.cut();
            }
            cut = true;
            update();
        }
    }

    private record Watched(Sink sink, Account account) implements Sink {
        @Override
        public boolean isPage() {
            return sink.isPage();
        }

        @Override
        public boolean hasEnough() {
            return sink.hasEnough();
        }

        @Override
        public void events(Batch batch) {
            sink.events(batch);
            account.update();
        }

        @Override
        public void notice(Notice notice) {
            sink.notice(notice);
        }

        @Override
        public long backlog() {
            return account.isHeldBack() ? NO_ROOM : sink.backlog();
        }

        @Override
        public void stalled() {
            sink.stalled();
        }
    }
}
