package dev.wadi.auth;

import static dev.wadi.event.Rejection.quote;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wadi.event.Attributes;
import dev.wadi.event.Event;
import dev.wadi.event.Filter;
import dev.wadi.event.Patterns;
import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import java.time.Instant;
import java.util.LinkedHashMap;
import java.util.Map;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Who is calling and what they may do. The only source of an event's tenant. */
public record Caller(
        String tenant,
        @Nullable String user,
        @Nullable String project,
        @Nullable String identity,
        Instant expiry,
        Set<Scope> scopes,
        Patterns types,
        Patterns resources) {
    private static final int MAX_TENANT_BYTES = 256;

    public Caller {
        byte[] bytes = tenant.getBytes(UTF_8);
        // Text that does not survive UTF-8 would share its subject with another tenant.
        if (tenant.isBlank() || bytes.length > MAX_TENANT_BYTES || !new String(bytes, UTF_8).equals(tenant)) {
            throw Rejection.invalid("tenant", "A tenant is text of 1 to " + MAX_TENANT_BYTES + " bytes.");
        }
    }

    /** A caller that needs no token, such as a route. */
    public static Caller trusted(String tenant, @Nullable String user, @Nullable String project) {
        return new Caller(tenant, user, project, null, Instant.MAX, Scope.DEFAULT, Patterns.ANY, Patterns.ANY);
    }

    public Caller require(Scope scope) {
        if (!scopes.contains(scope)) {
            throw new Rejection(Reason.FORBIDDEN, "The token lacks the scope '" + scope + "'. Use one that has it.");
        }
        return this;
    }

    public Caller requireUnexpired() {
        if (System.currentTimeMillis() / 1000 >= expiry.getEpochSecond()) {
            throw new Rejection(Reason.UNAUTHENTICATED, "The token expired at " + expiry + ". Get a new one.");
        }
        return this;
    }

    /** This caller publishing for someone else. Its own identity and narrowing stay. */
    public Caller impersonating(String otherTenant, @Nullable String otherUser, @Nullable String otherProject) {
        require(Scope.IMPERSONATE);
        return new Caller(
                otherTenant, otherUser, otherProject, identity, expiry, Set.of(Scope.PUBLISH), types, resources);
    }

    /** The event as this caller publishes it: with the caller's identity in place of whatever it claimed. */
    public Event stamp(Event event) {
        if (!types.matches(event.type())) {
            throw forbidden("types", "the type " + quote(event.type()));
        }
        if (!resources.matches(event.resource())) {
            throw forbidden("resources", "the resource " + quote(event.resource()));
        }
        Map<String, @Nullable String> stamps = new LinkedHashMap<>();
        stamps.put(Attributes.TENANT, tenant);
        stamps.put(Attributes.PROJECT, project);
        stamps.put(Attributes.USER, user);
        stamps.put(Attributes.IDENTITY, identity);
        stamps.put(Attributes.OFFSET, null);
        stamps.put(Attributes.EPOCH, null);
        return event.with(stamps);
    }

    /** The part of a filter that this caller may see. Refused if that is nothing, which would look like silence. */
    public Filter narrow(Filter filter) {
        Filter narrowed = new Filter(
                filter.types().and(types), filter.resources().and(resources), filter.sources(), filter.expression());
        if (narrowed.types().isNone()) {
            throw forbidden("types", "any of the types asked for");
        }
        if (narrowed.resources().isNone()) {
            throw forbidden("resources", "any of the resources asked for");
        }
        return narrowed;
    }

    private static Rejection forbidden(String claim, String what) {
        return new Rejection(Reason.FORBIDDEN, "The token's '" + claim + "' list does not allow " + what + ".");
    }
}
