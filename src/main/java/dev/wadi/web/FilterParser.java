package dev.wadi.web;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.wadi.cesql.Cesql;
import dev.wadi.event.Filter;
import dev.wadi.event.Patterns;
import dev.wadi.event.Rejection;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Builds the filter that a subscriber describes. Expressions are parsed away from the event loops. */
public final class FilterParser {
    private final Cache<String, Cesql> parsed =
            Caffeine.newBuilder().maximumSize(1000).executor(Runnable::run).build();
    private final long maxBytes;
    private final Executor parser;

    public FilterParser(long maxBytes, Executor parser) {
        this.maxBytes = maxBytes;
        this.parser = parser;
    }

    /** Throws a {@link Rejection}, or fails with one. An empty list, like a blank expression, lets all pass. */
    public CompletableFuture<Filter> parse(
            List<String> types, List<String> resources, List<String> sources, @Nullable String expression) {
        String text = expression == null ? "" : expression;
        requireFit("filter", Stream.of(text));
        requireFit(
                "type, resource and source",
                Stream.of(types, resources, sources).flatMap(List::stream));
        if (types.contains("") || sources.contains("")) {
            throw Rejection.invalid(
                    types.contains("") ? "type" : "source",
                    "No event has an empty type or source. Leave the value out.");
        }
        Cesql known = parsed.getIfPresent(text);
        CompletableFuture<@Nullable Cesql> test = known != null || text.isBlank()
                ? CompletableFuture.completedFuture(known)
                : CompletableFuture.supplyAsync(() -> parsed.get(text, Cesql::parse), parser);
        return test.thenApply(
                cesql -> new Filter(Patterns.orAny(types), Patterns.orAny(resources), Patterns.orAny(sources), cesql));
    }

    private void requireFit(String what, Stream<String> values) {
        if (values.mapToLong(value -> Math.max(1, value.getBytes(UTF_8).length)).sum() > maxBytes) {
            throw Rejection.invalid(
                    "filter", "The " + what + " may take " + maxBytes + " bytes at most (wadi.limits.filter-size).");
        }
    }
}
