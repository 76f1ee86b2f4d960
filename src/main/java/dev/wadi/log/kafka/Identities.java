package dev.wadi.log.kafka;

import dev.wadi.event.Rejection;
import dev.wadi.log.Backlog;
import dev.wadi.log.EventWriter;
import dev.wadi.log.Receipt;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.apache.kafka.clients.producer.Callback;
import org.apache.kafka.clients.producer.RecordMetadata;
import org.jspecify.annotations.Nullable;

/** The identities in the duplicate window, whichever node stored them, and those that this node is storing now. */
final class Identities implements Follower.View {
    /** How far the topic had been read at a time. */
    private record Moment(long through, long nanos) {}

    private static final long MOMENT_NANOS = Topic.MOMENT.toNanos();

    /** An event on its way. Its receipt needs both the broker's answer and the first record with its identity. */
    static final class Claim implements Callback {
        private record Retry(Receipts receipts, int index) {}

        /** No record up to here has this identity, within the window. */
        final long checked;

        private final UUID identity;
        private final String epoch;
        private final Receipts receipts;
        private final int index;

        /** Appends of the same event that wait for this one. Added to only until its record is found. */
        private List<Retry> retries = List.of();

        private long own;
        private long first;

        private Claim(UUID identity, String epoch, long checked, Receipts receipts, int index) {
            this.identity = identity;
            this.epoch = epoch;
            this.checked = checked;
            this.receipts = receipts;
            this.index = index;
        }

        @Override
        public void onCompletion(RecordMetadata stored, @Nullable Exception refusal) {
            if (refusal == null) {
                learn(stored.offset() + 1, 0);
            } else {
                receipts.fail(refusal);
            }
        }

        private void learn(long ownOffset, long firstOffset) {
            synchronized (this) {
                own += ownOffset;
                first += firstOffset;
                if (own == 0 || first == 0) {
                    return;
                }
            }
            receipts.set(index, new Receipt(epoch, first, own != first));
            retries.forEach(retry -> retry.receipts().set(retry.index(), new Receipt(epoch, first, true)));
        }
    }

    /** Past {@link Records#MEMORY} of them, the window shrinks. */
    private RecentKeys seen = new RecentKeys(2);

    /** Oldest first, and all within the window. */
    private final Deque<Moment> moments = new ArrayDeque<>();

    private final Map<UUID, Claim> claims = new HashMap<>();
    private String epoch = "";
    private long through;

    /** Offsets up to here have left the window. */
    private long expired;

    /** Null for a duplicate, of which nothing is to be sent. Either way the receipt is set once it is known. */
    synchronized @Nullable Claim claim(UUID identity, Receipts receipts, int index) {
        long first = find(identity);
        if (first > 0) {
            receipts.set(index, new Receipt(epoch, first, true));
            return null;
        }
        Claim claim = new Claim(identity, epoch, through, receipts, index);
        Claim earlier = claims.putIfAbsent(identity, claim);
        if (earlier == null) {
            return claim;
        }
        if (earlier.retries.isEmpty()) {
            earlier.retries = new ArrayList<>();
        }
        earlier.retries.add(new Claim.Retry(receipts, index));
        return null;
    }

    private long find(UUID identity) {
        return seen.find(identity, Math.max(expired, through - Records.MEMORY));
    }

    /** Its record may yet be stored. A retry is sent all the same, and the later of the two is a copy. */
    synchronized void abandon(Claim claim, Rejection why) {
        claims.remove(claim.identity, claim);
        claim.receipts.fail(why);
        claim.retries.forEach(retry -> retry.receipts().fail(why));
    }

    @Override
    public synchronized void restart(String newEpoch, long after) {
        epoch = newEpoch;
        through = after;
        expired = after;
        moments.clear();
        seen = new RecentKeys(Records.MEMORY);
        List.copyOf(claims.values()).forEach(claim -> abandon(claim, Backlog.unconfirmed("the topic was replaced")));
    }

    @Override
    public synchronized void accept(List<ConsumerRecord<byte[], byte[]>> records) {
        long now = System.nanoTime();
        for (ConsumerRecord<byte[], byte[]> record : records) {
            through = Cursor.offset(record);
            UUID identity = Records.identity(record);
            if (identity != null) {
                Claim claim = claims.remove(identity);
                // A claim was looked up when it was made, and any record of it since would have ended it.
                if (claim != null || find(identity) == 0) {
                    seen.add(identity, through);
                }
                if (claim != null) {
                    claim.learn(0, through);
                }
            }
        }
        if (moments.isEmpty() || now - moments.getLast().nanos() > MOMENT_NANOS) {
            moments.add(new Moment(through, now));
        }
        while (now - moments.element().nanos() > EventWriter.DUPLICATE_WINDOW.toNanos()) {
            expired = moments.remove().through();
        }
    }
}
