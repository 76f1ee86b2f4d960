package dev.wadi.event;

import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which of a tenant's events are wanted: those that pass all four parts. The expression tests the attributes. */
public record Filter(
        Patterns types,
        Patterns resources,
        Patterns sources,
        @Nullable Predicate<Map<String, Object>> expression) {
    public static final Filter ALL = new Filter(Patterns.ANY, Patterns.ANY, Patterns.ANY, null);

    /** The three cheap parts, without the expression. */
    public boolean admits(Event event) {
        return types.matches(event.type())
                && resources.matches(event.resource())
                && (sources.isAny() || sources.matches(event.source()));
    }
}
