package dev.wadi.quota;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import com.github.benmanes.caffeine.cache.Expiry;
import com.github.benmanes.caffeine.cache.Scheduler;
import dev.wadi.event.Rejection;
import dev.wadi.settings.PerTenant;
import java.time.Duration;
import java.util.function.LongSupplier;
import org.jspecify.annotations.Nullable;

/**
 * Events a second for each tenant, with a second's worth at once. A batch is never split: one that is larger than what
 * is left passes, and the tenant then waits until it is paid for. For any thread.
 */
public final class Rate {
    private static final long SECOND = Duration.ofSeconds(1).toNanos();

    /** The time at which all that a tenant has published is paid for. Its entry ends then. */
    private final Cache<String, Long> paidAt;

    private final Refusals refusals;
    private final PerTenant rates;
    private final LongSupplier nanos;

    Rate(Refusals refusals, PerTenant rates, LongSupplier nanos) {
        this.refusals = refusals;
        this.rates = rates;
        this.nanos = nanos;
        this.paidAt = Caffeine.newBuilder()
                .executor(Runnable::run)
                .scheduler(Scheduler.systemScheduler())
                .ticker(nanos::getAsLong)
                .expireAfter(Expiry.<String, Long>writing(
                        (tenant, time) -> Duration.ofNanos(Math.max(0, time - nanos.getAsLong()))))
                .build();
    }

    Refusals refusals() {
        return refusals;
    }

    /** Throws the {@link Rejection} that {@link #take} would. */
    public void requireRoom(String tenant) {
        if (rates.of(tenant) != PerTenant.NONE) {
            debt(paidAt.getIfPresent(tenant), nanos.getAsLong());
        }
    }

    public void take(String tenant, int events) {
        long rate = rates.of(tenant);
        if (rate != PerTenant.NONE) {
            paidAt.asMap().compute(tenant, (same, time) -> {
                long now = nanos.getAsLong();
                return now + debt(time, now) + events * SECOND / rate;
            });
        }
    }

    long tenants() {
        paidAt.cleanUp();
        return paidAt.estimatedSize();
    }

    private long debt(@Nullable Long time, long now) {
        long debt = time == null ? 0 : Math.max(0, time - now);
        if (debt >= SECOND) {
            throw refusals.refuse(debt / SECOND);
        }
        return debt;
    }
}
