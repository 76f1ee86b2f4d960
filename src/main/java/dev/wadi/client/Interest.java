package dev.wadi.client;

import dev.wadi.auth.Caller;
import dev.wadi.consume.Policy;
import dev.wadi.event.Patterns;
import dev.wadi.settings.Values;
import java.time.Duration;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * Which events a subscription wants. In types and resources, a trailing {@code *} matches a prefix.
 *
 * @param tenant null for all tenants
 * @param name tells one of a service's subscriptions from its others
 * @param startsAtBeginning where a subscription that has no position yet starts; otherwise at new events
 * @param backoff the pause after a handler's first failure; it doubles with each further one
 */
public record Interest(
        Patterns types,
        Patterns resources,
        @Nullable String tenant,
        @Nullable String name,
        boolean startsAtBeginning,
        Duration backoff) {
    private static final Duration INACTIVITY = Duration.ofMinutes(5);

    public Interest {
        if (tenant != null) {
            Caller.trusted(tenant, null, null);
        }
        if (name != null) {
            Values.name(name);
        }
    }

    /** With no types, all. */
    public static Interest in(String... types) {
        return new Interest(Patterns.orAny(List.of(types)), Patterns.ANY, null, null, false, Duration.ofSeconds(1));
    }

    public Interest forResources(String... wanted) {
        return new Interest(types, Patterns.orAny(List.of(wanted)), tenant, name, startsAtBeginning, backoff);
    }

    public Interest forTenant(String wanted) {
        return new Interest(types, resources, wanted, name, startsAtBeginning, backoff);
    }

    public Interest named(String suffix) {
        return new Interest(types, resources, tenant, suffix, startsAtBeginning, backoff);
    }

    public Interest fromBeginning() {
        return new Interest(types, resources, tenant, name, true, backoff);
    }

    public Interest withBackoff(Duration first) {
        return new Interest(types, resources, tenant, name, startsAtBeginning, first);
    }

    Policy policy() {
        Policy usual = Policy.DEFAULT;
        return new Policy(1, false, false, usual.ackWait(), usual.maxDeliveries(), List.of(backoff), INACTIVITY);
    }
}
