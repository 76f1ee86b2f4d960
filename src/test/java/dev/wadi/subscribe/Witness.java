package dev.wadi.subscribe;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.event.Event;
import dev.wadi.log.Entry;
import dev.wadi.subscribe.Notice.Kind;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;

/** A subscriber that fails at the first thing it is told, or not told, that the log's true history does not bear out. */
final class Witness implements Sink {
    final List<Kind> notices = new ArrayList<>();
    Subscription subscription;

    private final ModelLog log;
    private final Request request;
    private final Predicate<Event> wanted;
    private final String epochAtJoin;
    private final long lastAtJoin;
    private String epoch;
    private long position;
    private boolean atBeginning;
    private boolean gone;
    private int room = Integer.MAX_VALUE;

    Witness(ModelLog log, Request request, Predicate<Event> wanted) {
        this.log = log;
        this.request = request;
        this.wanted = wanted;
        this.epochAtJoin = log.epoch();
        this.lastAtJoin = log.last();
    }

    /** Takes so many more batches before it is full. */
    void allow(int batches) {
        boolean wasFull = room <= 0;
        room = batches;
        if (wasFull && batches > 0) {
            subscription.resume();
        }
    }

    void leave() {
        gone = true;
        subscription.close();
    }

    @Override
    public void events(Batch batch) {
        assertThat(gone || notices.isEmpty())
                .as("events outside the subscription")
                .isFalse();
        room--;
        for (Rendered event : batch.events()) {
            assertThat(event.epoch()).isEqualTo(epoch);
            assertThat(event.offset()).isGreaterThan(position);
            Entry truth = log.at(epoch, event.offset());
            assertThat(wanted.test(truth.event()))
                    .as("wanted: %s", event.offset())
                    .isTrue();
            assertThat(new String(event.json(), UTF_8)).isEqualTo(truth.event().toString());
            if (!notices.contains(Kind.RESET)) {
                assertThat(event.offset()).isLessThanOrEqualTo(request.to());
            }
            passTo(event.offset() - 1);
            position = event.offset();
            atBeginning = false;
        }
    }

    @Override
    public void notice(Notice notice) {
        assertThat(gone).as("a notice after the end").isFalse();
        assertThat(notices.isEmpty()).isEqualTo(notice.kind() == Kind.SUBSCRIBED);
        notices.add(notice.kind());
        switch (notice.kind()) {
            case SUBSCRIBED -> start(notice);
            case RESET -> reset(notice);
            case GAP -> {
                passTo(Long.parseLong(notice.details().get("from")) - 1);
                assertThat(notice.offset())
                        .as("a gap is of expired offsets")
                        .isBetween(position + 1, log.first(epoch) - 1);
            }
            default -> passTo(notice.offset());
        }
        assertThat(notice.epoch()).isEqualTo(epoch);
        position = notice.offset();
        gone = notice.kind() == Kind.END;
        if ((gone || notice.kind() == Kind.CAUGHTUP) && epoch.equals(epochAtJoin)) {
            assertThat(position).as("the end of history").isGreaterThanOrEqualTo(Math.min(request.to(), lastAtJoin));
        }
    }

    private void start(Notice notice) {
        epoch = notice.epoch();
        atBeginning = request.after() == Request.BEGINNING;
        if (atBeginning) {
            assertThat(notice.offset()).isLessThan(log.first(epoch));
        } else if (request.after() == Request.END) {
            assertThat(notice.offset()).isBetween(epoch.equals(epochAtJoin) ? lastAtJoin : 0, log.last(epoch));
        } else {
            assertThat(notice.offset()).isEqualTo(request.after());
        }
    }

    private void reset(Notice notice) {
        if (notice.epoch().equals(epoch)) {
            assertThat(position)
                    .as("a reset within an epoch is for an offset past its end")
                    .isEqualTo(request.after());
            assertThat(notice.offset()).isLessThan(position);
        } else {
            assertThat(Integer.parseInt(notice.epoch())).isGreaterThan(Integer.parseInt(epoch));
            assertThat(notice.offset()).isZero();
        }
        epoch = notice.epoch();
    }

    /** Nothing wanted may lie in what is passed over. */
    private void passTo(long offset) {
        assertThat(offset).isGreaterThanOrEqualTo(position);
        for (long passed = position + 1; passed <= offset; passed++) {
            Entry entry = log.at(epoch, passed);
            boolean excused = atBeginning && passed < log.first(epoch);
            if (entry != null && !excused) {
                assertThat(wanted.test(entry.event()))
                        .as("skipped offset %s in silence", passed)
                        .isFalse();
            }
        }
        position = offset;
    }

    /** Once everything is at rest. */
    void requireComplete() {
        if (!gone) {
            assertThat(request.isReplay()).as("a replay that did not end").isFalse();
            assertThat(notices).contains(Kind.CAUGHTUP);
            assertThat(epoch).isEqualTo(log.epoch());
            passTo(log.last());
        }
    }

    @Override
    public long backlog() {
        return room > 0 ? 0 : 1;
    }

    @Override
    public void stalled() {
        throw new AssertionError("No run is long enough to stall");
    }
}
