package dev.wadi.event;

import java.util.Collection;
import java.util.List;
import java.util.Set;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** A set of values, each written whole or as a prefix with a trailing {@code *}. */
public record Patterns(Set<String> whole, List<String> prefixes) {
    public static final Patterns ANY = of(List.of("*"));

    /** No patterns match nothing. */
    public static Patterns of(Collection<String> patterns) {
        return new Patterns(
                patterns.stream().filter(p -> !p.endsWith("*")).collect(Collectors.toUnmodifiableSet()),
                patterns.stream()
                        .filter(p -> p.endsWith("*"))
                        .map(p -> p.substring(0, p.length() - 1))
                        .distinct()
                        .sorted()
                        .toList());
    }

    /** No patterns match everything. */
    public static Patterns orAny(Collection<String> patterns) {
        return patterns.isEmpty() ? ANY : of(patterns);
    }

    public boolean matches(String value) {
        for (int i = 0; i < prefixes.size(); i++) {
            if (value.startsWith(prefixes.get(i))) {
                return true;
            }
        }
        return whole.contains(value);
    }

    public boolean isAny() {
        return prefixes.contains("");
    }

    public boolean isNone() {
        return whole.isEmpty() && prefixes.isEmpty();
    }

    /** The one value that matches, if there is exactly one. */
    public @Nullable String only() {
        return prefixes.isEmpty() && whole.size() == 1 ? whole.iterator().next() : null;
    }

    /** What both match. */
    public Patterns and(Patterns other) {
        if (other.isAny()) {
            return this;
        }
        return of(Stream.concat(within(other), other.within(this)).toList());
    }

    /** As they are written. */
    public List<String> list() {
        return within(ANY).sorted().toList();
    }

    private Stream<String> within(Patterns other) {
        return Stream.concat(
                whole.stream().filter(other::matches),
                prefixes.stream()
                        .filter(prefix -> other.prefixes.stream().anyMatch(prefix::startsWith))
                        .map(prefix -> prefix + "*"));
    }
}
