package dev.wadi.auth;

import java.util.Arrays;
import java.util.Collection;
import java.util.Locale;
import java.util.Optional;
import java.util.Set;
import java.util.stream.Collectors;

/** What a token lets its holder do. */
public enum Scope {
    PUBLISH,
    SUBSCRIBE,
    IMPERSONATE,
    ALL_TENANTS,
    ADMIN;

    public static final Set<Scope> DEFAULT = Set.of(PUBLISH, SUBSCRIBE);

    public static Optional<Scope> named(String name) {
        return Arrays.stream(values())
                .filter(scope -> scope.toString().equalsIgnoreCase(name.strip()))
                .findAny();
    }

    /** Leaves out the names that mean nothing to Wadi, such as an identity provider's {@code openid}. */
    static Set<Scope> among(Collection<String> names) {
        return names.stream().flatMap(name -> named(name).stream()).collect(Collectors.toUnmodifiableSet());
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
