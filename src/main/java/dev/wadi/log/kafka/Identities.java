package dev.wadi.log.kafka;

import dev.wadi.event.Rejection;
import dev.wadi.log.Backlog;
import dev.wadi.log.EventWriter;
import dev.wadi.log.Receipt;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.UUID;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.kafka.clients.consumer.ConsumerRecord;
import org.jspecify.annotations.Nullable;

/** The identities in the duplicate window, whichever node stored them, and those that this node is storing now. */
final class Identities implements Follower.View {
    private record First(long offset, long nanos) {}

    /** An event on its way. Its receipt needs both the broker's answer and the first record with its identity. */
    static final class Claim {
        final CompletableFuture<Receipt> receipt = new CompletableFuture<>();
        final UUID identity;
        final String epoch;

        /** No record up to here has this identity, within the window. */
        final long checked;

        private long own;
        private long first;

        private Claim(UUID identity, String epoch, long checked) {
            this.identity = identity;
            this.epoch = epoch;
            this.checked = checked;
        }

        synchronized void storedAt(long offset) {
            own = offset;
            settle();
        }

        private synchronized void foundAt(long offset) {
            first = offset;
            settle();
        }

        private void settle() {
            if (own > 0 && first > 0) {
                receipt.complete(new Receipt(epoch, first, own != first));
            }
        }
    }

    /** @param claim null for a duplicate, of which nothing is to be sent */
    record Verdict(CompletableFuture<Receipt> receipt, @Nullable Claim claim) {}

    /** Oldest first. Past {@link Records#MEMORY} of them, the window shrinks. */
    private final Map<UUID, First> seen = new LinkedHashMap<>();

    private final Map<UUID, Claim> claims = new ConcurrentHashMap<>();
    private String epoch = "";
    private long through;

    synchronized Verdict check(UUID identity) {
        First first = seen.get(identity);
        if (first != null) {
            return new Verdict(CompletableFuture.completedFuture(new Receipt(epoch, first.offset(), true)), null);
        }
        Claim claim = new Claim(identity, epoch, through);
        Claim earlier = claims.putIfAbsent(identity, claim);
        return earlier == null
                ? new Verdict(claim.receipt, claim)
                : new Verdict(
                        earlier.receipt.thenApply(other -> new Receipt(other.epoch(), other.offset(), true)), null);
    }

    /** Its record may yet be stored. A retry is sent all the same, and the later of the two is a copy. */
    void abandon(Claim claim, Rejection why) {
        claims.remove(claim.identity, claim);
        claim.receipt.completeExceptionally(why);
    }

    @Override
    public synchronized void restart(String newEpoch, long after) {
        epoch = newEpoch;
        through = after;
        seen.clear();
        claims.values().forEach(claim -> abandon(claim, Backlog.unconfirmed("the topic was replaced")));
    }

    @Override
    public synchronized void accept(List<ConsumerRecord<byte[], byte[]>> records) {
        long now = System.nanoTime();
        for (ConsumerRecord<byte[], byte[]> record : records) {
            through = Cursor.offset(record);
            UUID identity = Records.identity(record.key());
            if (identity != null) {
                seen.putIfAbsent(identity, new First(through, now));
                Claim claim = claims.remove(identity);
                if (claim != null) {
                    claim.foundAt(through);
                }
            }
        }
        long window = EventWriter.DUPLICATE_WINDOW.toNanos();
        Iterator<First> oldest = seen.values().iterator();
        while (oldest.hasNext() && (now - oldest.next().nanos() > window || seen.size() > Records.MEMORY)) {
            oldest.remove();
        }
    }
}
