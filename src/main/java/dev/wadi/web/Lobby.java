package dev.wadi.web;

import java.time.Duration;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.LongAdder;

/**
 * The sockets of one event loop and port on which the gateway waits for the client. No tenant need be known for them,
 * so they are bounded together: when sockets or memory run short, the one that has waited longest is closed. A client
 * that says what it wants without delay is never that one.
 */
public final class Lobby {
    static final Duration SWEEP = Duration.ofMillis(500);

    /** Pools connect ahead of need. While no more wait on a port, one that has sent nothing may stay as if idle. */
    private static final int FEW = 512;

    /**
     * @param maxBytes for unfinished headers and frames
     * @param cut counts the sockets that were closed
     */
    public record Rules(int maxSockets, long maxBytes, Duration silence, LongAdder cut) {}

    /** Those that have sent nothing yet, or a part of something. */
    private final Set<Door> unfinished = new LinkedHashSet<>();

    /** Those between two requests. The server's idle timeout ends them. */
    private final Set<Door> idle = new LinkedHashSet<>();

    private final Rules rules;
    private final AtomicInteger sockets;
    private final long maxBytes;
    private final int few;
    private final Problems problems;
    private long bytes;
    private long sweeps;
    private long crowdedUntil;

    /** @param sockets counts the port's sockets, on all its loops */
    Lobby(Rules rules, AtomicInteger sockets, int loops, Problems problems) {
        this.rules = rules;
        this.sockets = sockets;
        this.maxBytes = rules.maxBytes() / loops;
        this.few = FEW / loops;
        this.problems = problems;
    }

    /** The lobby's clock. */
    long sweeps() {
        return sweeps;
    }

    void enter(Door door) {
        Set<Door> larger = idle.size() >= unfinished.size() ? idle : unfinished;
        if (sockets.incrementAndGet() > rules.maxSockets() && !larger.isEmpty()) {
            cut(larger.iterator().next());
        }
        unfinished.add(door);
    }

    void leave() {
        sockets.decrementAndGet();
    }

    void move(Door door, Door.Wait from, Door.Wait to) {
        if (from != Door.Wait.NONE) {
            (from == Door.Wait.IDLE ? idle : unfinished).remove(door);
        }
        if (to != Door.Wait.NONE) {
            (to == Door.Wait.IDLE ? idle : unfinished).add(door);
        }
    }

    /** Counts memory for unfinished input. A negative amount is given back. */
    void hold(long more) {
        bytes += more;
        if (more > 0 && bytes > maxBytes) {
            for (Door door : unfinished.stream().filter(Door::holdsMemory).toList()) {
                // More than enough, so that the next arrivals need no search.
                if (bytes > maxBytes - maxBytes / 8) {
                    cut(door);
                }
            }
        }
    }

    void sweep() {
        sweeps++;
        long limit = Math.max(1, rules.silence().dividedBy(SWEEP));
        if (unfinished.size() > few) {
            // Long enough for the last of the crowd to become overdue.
            crowdedUntil = sweeps + limit + 1;
        }
        for (Door door : List.copyOf(unfinished)) {
            if (door.isOverdue(limit) && (door.hasSpoken() || sweeps <= crowdedUntil)) {
                door.explain(problems);
                cut(door);
            }
        }
    }

    void cut(Door door) {
        rules.cut().increment();
        door.cut();
    }
}
