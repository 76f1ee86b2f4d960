package dev.wadi.subscribe;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Subscriptions of one shard that select the same events, and so share matching and framing. */
final class Audience {
    /** A batch goes out at this size, which bounds what a reader that has just stopped is still sent. */
    private static final int BATCH_BYTES = 64 << 10;

    /** A flush holds the thread for a write to each member. Further subscriptions form another audience. */
    private static final int MAX_MEMBERS = 32;

    final Selection selection;
    final Expressions.@Nullable Shared expression;

    private final Effort effort;
    private final List<Subscription> members = new ArrayList<>(1);
    private List<Rendered> pending = new ArrayList<>(0);
    private int pendingBytes;
    private long lastOffered = -1;
    private long shedInTurn = -1;

    Audience(Selection selection, Expressions.@Nullable Shared expression, Effort effort) {
        this.effort = effort;
        this.selection = selection;
        this.expression = expression;
    }

    boolean matches(Rendered event) {
        return selection.admits(event.event) && (expression == null || effort.test(expression, event));
    }

    /** Whether matching has to wait for the tenant's next turn. */
    boolean mustWait() {
        return expression != null && effort.isSpent();
    }

    /** Runs the task in a later turn, when matching need not wait. */
    void await(Runnable task) {
        effort.await(task);
    }

    void add(Subscription member) {
        // One that comes from another audience may have had these already, and no offset would tell.
        if (!pending.isEmpty() && pending.get(0).isTransient()) {
            flush();
        }
        member.seat = members.size();
        members.add(member);
    }

    void remove(Subscription member) {
        Subscription moved = members.remove(members.size() - 1);
        if (moved != member) {
            moved.seat = member.seat;
            members.set(member.seat, moved);
        }
    }

    boolean isFull() {
        return members.size() >= MAX_MEMBERS;
    }

    List<Subscription> members() {
        return members;
    }

    /** How far its live members have been sent their events, if it has been offered all up to this offset. */
    long sentThrough(long offered) {
        return pending.isEmpty() || pending.get(0).isTransient()
                ? offered
                : pending.get(0).offset() - 1;
    }

    /** An event may be offered twice in a row, through overlapping patterns. Adds itself to those that need a flush. */
    void offer(Rendered event, Unflushed unflushed) {
        if (lastOffered == event.serial) {
            return;
        }
        lastOffered = event.serial;
        if (mustWait()) {
            shed(event);
        } else if (matches(event)) {
            if (!pending.isEmpty() && pending.get(0).isTransient() != event.isTransient()) {
                flush();
            }
            if (pending.isEmpty()) {
                unflushed.add(this);
            }
            pending.add(event);
            pendingBytes += event.json().length;
            if (pendingBytes >= BATCH_BYTES) {
                flush();
            }
        }
    }

    /** The members go on from this event at their tenant's own pace. None can be live again within this turn. */
    private void shed(Rendered event) {
        if (event.isTransient()) {
            members.forEach(Subscription::missTransient);
        } else if (shedInTurn != effort.turn()) {
            shedInTurn = effort.turn();
            flush();
            for (Subscription member : members) {
                member.fallBehind(event.offset());
                member.resume();
            }
        }
    }

    void flush() {
        if (pending.isEmpty()) {
            return;
        }
        Batch batch = new Batch(pending);
        pending = new ArrayList<>(0);
        pendingBytes = 0;
        for (int i = 0; i < members.size(); i++) {
            members.get(i).live(batch);
        }
        batch.release();
    }
}
