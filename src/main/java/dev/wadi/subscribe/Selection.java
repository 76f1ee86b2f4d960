package dev.wadi.subscribe;

import dev.wadi.auth.Caller;
import dev.wadi.auth.Scope;
import dev.wadi.event.Event;
import dev.wadi.event.Filter;
import dev.wadi.log.Query;
import org.jspecify.annotations.Nullable;

/** The events that a subscription gets: what it asked for, within what its token allows. A null tenant is all. */
record Selection(@Nullable String tenant, Filter filter) {
    static Selection of(Caller caller, Request request) {
        caller.require(request.allTenants() ? Scope.ALL_TENANTS : Scope.SUBSCRIBE);
        return new Selection(request.allTenants() ? null : caller.tenant(), caller.narrow(request.filter()));
    }

    /** Everything but the expression. */
    boolean admits(Event event) {
        return (tenant == null || tenant.equals(event.tenant())) && filter.admits(event);
    }

    /** Whose share it is counted in. No tenant is blank. */
    String payer() {
        return tenant == null ? "" : tenant;
    }

    Query.Slice slice() {
        return new Query.Slice(tenant, filter.types().only(), filter.resources().only());
    }
}
