package dev.wadi.subscribe;

import dev.wadi.event.Filter;
import dev.wadi.event.Patterns;
import java.util.Collection;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** A shard's audiences, arranged so that an event costs nothing for other tenants' and other resources' audiences. */
final class AudienceIndex {
    private final Set<Audience> audiences = new LinkedHashSet<>();
    private final Map<Selection, Set<Audience>> withRoom = new HashMap<>();
    private final Map<@Nullable String, Tenant> tenants = new HashMap<>();
    private final Expressions expressions;
    private final Supplier<Effort> efforts;

    AudienceIndex(Expressions expressions, Supplier<Effort> efforts) {
        this.efforts = efforts;
        this.expressions = expressions;
    }

    Audience join(Selection selection, Subscription member) {
        Set<Audience> open = withRoom.get(selection);
        Audience audience = open == null ? create(selection) : open.iterator().next();
        audience.add(member);
        if (audience.isFull()) {
            unfile(withRoom, selection, audience);
        }
        return audience;
    }

    private Audience create(Selection selection) {
        var expression = selection.filter().expression();
        Tenant tenant = tenants.computeIfAbsent(selection.tenant(), name -> new Tenant(efforts.get()));
        Audience audience =
                new Audience(selection, expression == null ? null : expressions.acquire(expression), tenant.effort);
        audiences.add(audience);
        file(withRoom, selection, audience);
        tenant.add(audience);
        return audience;
    }

    void leave(Audience audience, Subscription member) {
        audience.remove(member);
        if (audience.members().isEmpty()) {
            audiences.remove(audience);
            unfile(withRoom, audience.selection, audience);
            tenants.computeIfPresent(audience.selection.tenant(), (name, tenant) -> tenant.without(audience));
            if (audience.expression != null) {
                expressions.release(audience.expression);
            }
        } else {
            file(withRoom, audience.selection, audience);
        }
    }

    Collection<Audience> all() {
        return audiences;
    }

    void offer(Rendered event, Unflushed unflushed) {
        offer(tenants.get(event.event.tenant()), event, unflushed);
        offer(tenants.get(null), event, unflushed);
    }

    private static void offer(@Nullable Tenant tenant, Rendered event, Unflushed unflushed) {
        if (tenant != null) {
            tenant.byResource.offer(event.event.resource(), event, unflushed);
            if (!tenant.bySource.isEmpty()) {
                tenant.bySource.offer(event.event.source(), event, unflushed);
            }
            tenant.byType.offer(event.event.type(), event, unflushed);
        }
    }

    private static <K> void file(Map<K, Set<Audience>> index, K key, Audience audience) {
        index.computeIfAbsent(key, absent -> new LinkedHashSet<>(2)).add(audience);
    }

    private static <K> void unfile(Map<K, Set<Audience>> index, K key, Audience audience) {
        index.computeIfPresent(key, (present, set) -> set.remove(audience) && set.isEmpty() ? null : set);
    }

    /** Files each audience under one attribute, the one that usually tells audiences apart best. */
    private static final class Tenant {
        final ByPattern byResource = new ByPattern();
        final ByPattern bySource = new ByPattern();
        final ByPattern byType = new ByPattern();
        final Effort effort;
        int size;

        Tenant(Effort effort) {
            this.effort = effort;
        }

        void add(Audience audience) {
            size++;
            atPlace(audience, (index, patterns) -> index.add(patterns, audience));
        }

        @Nullable
        Tenant without(Audience audience) {
            atPlace(audience, (index, patterns) -> index.remove(patterns, audience));
            return --size == 0 ? null : this;
        }

        private void atPlace(Audience audience, BiConsumer<ByPattern, Patterns> action) {
            Filter filter = audience.selection.filter();
            if (!filter.resources().isAny()) {
                action.accept(byResource, filter.resources());
            } else if (!filter.sources().isAny()) {
                action.accept(bySource, filter.sources());
            } else {
                action.accept(byType, filter.types());
            }
        }
    }

    private static final class ByPattern {
        private final Map<String, Set<Audience>> whole = new HashMap<>();
        private final Map<String, Set<Audience>> prefixed = new HashMap<>();

        /** How many prefixes there are of each length. */
        private final TreeMap<Integer, Integer> lengths = new TreeMap<>();

        void add(Patterns patterns, Audience audience) {
            patterns.whole().forEach(value -> file(whole, value, audience));
            for (String prefix : patterns.prefixes()) {
                file(prefixed, prefix, audience);
                lengths.merge(prefix.length(), 1, Integer::sum);
            }
        }

        void remove(Patterns patterns, Audience audience) {
            patterns.whole().forEach(value -> unfile(whole, value, audience));
            for (String prefix : patterns.prefixes()) {
                unfile(prefixed, prefix, audience);
                lengths.computeIfPresent(prefix.length(), (length, count) -> count == 1 ? null : count - 1);
            }
        }

        boolean isEmpty() {
            return whole.isEmpty() && prefixed.isEmpty();
        }

        void offer(String value, Rendered event, Unflushed unflushed) {
            offer(whole.get(value), event, unflushed);
            if (lengths.isEmpty()) {
                return;
            }
            for (int length : lengths.keySet()) {
                if (length > value.length()) {
                    break;
                }
                offer(prefixed.get(value.substring(0, length)), event, unflushed);
            }
        }

        private static void offer(@Nullable Set<Audience> found, Rendered event, Unflushed unflushed) {
            if (found != null) {
                for (Audience audience : found) {
                    audience.offer(event, unflushed);
                }
            }
        }
    }
}
