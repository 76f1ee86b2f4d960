package dev.wadi.quota;

import dev.wadi.event.Rejection;
import dev.wadi.settings.PerTenant;

/** A bound on what tenants hold at once: their fair shares of a supply, or a fixed ceiling for each. For any thread. */
public final class Quota {
    private final Refusals refusals;
    private final Shares shares;
    private final PerTenant ceilings;

    private Quota(Refusals refusals, Shares shares, PerTenant ceilings) {
        this.refusals = refusals;
        this.shares = shares;
        this.ceilings = ceilings;
    }

    static Quota shared(Refusals refusals, long open, long reserve) {
        return new Quota(refusals, new Shares(open, reserve), PerTenant.UNLIMITED);
    }

    static Quota fixed(Refusals refusals, PerTenant ceilings) {
        return new Quota(refusals, new Shares(Long.MAX_VALUE, 0), ceilings);
    }

    public Refusals refusals() {
        return refusals;
    }

    public Shares shares() {
        return shares;
    }

    /** Throws the {@link Rejection} that taking this much now would. */
    public void requireRoom(String tenant, long amount) {
        long ceiling = ceilings.of(tenant);
        if (!shares.hasRoom(tenant, amount) || (ceiling != PerTenant.NONE && shares.held(tenant) + amount > ceiling)) {
            throw refusals.refuse(1);
        }
    }

    /** Holds nothing yet. */
    public Claim claim(String tenant) {
        return new Claim(tenant);
    }

    /** What one request, connection or subscription holds. */
    public final class Claim {
        private final String tenant;
        private long held;

        private Claim(String tenant) {
            this.tenant = tenant;
        }

        public void requireRoom(long amount) {
            Quota.this.requireRoom(tenant, amount);
        }

        /** Throws a {@link Rejection}, and then holds what it did before. */
        public Claim take(long amount) {
            synchronized (shares) {
                if (amount > 0) {
                    requireRoom(amount);
                }
                shares.add(tenant, amount);
                held += amount;
            }
            return this;
        }

        /** Gives back or takes the difference. */
        public void resize(long amount) {
            synchronized (shares) {
                if (amount != held) {
                    take(amount - held);
                }
            }
        }

        public void release() {
            resize(0);
        }
    }
}
