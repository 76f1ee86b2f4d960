package dev.wadi.quota;

import java.util.HashMap;
import java.util.Map;

/**
 * A supply that tenants share without being counted out equal parts. Its open part goes to whoever asks, so one tenant
 * alone can have all of it. Past that, a tenant may hold no more than is still free of the reserve: those that hold
 * much are refused until they have given some back, and there is always room for one that holds little.
 *
 * <p>Safe for any thread. It keeps nothing about a tenant that holds nothing.
 */
public final class Shares {
    private final Map<String, long[]> held = new HashMap<>();
    private final long open;
    private final long total;
    private volatile long used;

    public Shares(long open, long reserve) {
        this.open = open;
        this.total = open + reserve;
    }

    /** Takes no lock while the open part lasts. */
    public boolean hasRoom(String tenant, long amount) {
        long after = used + amount;
        return after <= open || held(tenant) + amount <= total - after;
    }

    public synchronized boolean tryTake(String tenant, long amount) {
        boolean room = hasRoom(tenant, amount);
        if (room) {
            add(tenant, amount);
        }
        return room;
    }

    /** Counts what is already taken, room or not. A negative amount is given back. */
    public synchronized void add(String tenant, long amount) {
        used += amount;
        long[] own = held.computeIfAbsent(tenant, first -> new long[1]);
        own[0] += amount;
        if (own[0] == 0) {
            held.remove(tenant);
        }
    }

    public synchronized long held(String tenant) {
        long[] own = held.get(tenant);
        return own == null ? 0 : own[0];
    }

    public long used() {
        return used;
    }

    synchronized int tenants() {
        return held.size();
    }
}
