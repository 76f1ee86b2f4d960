package dev.wadi.web.signalr;

import dev.wadi.auth.Caller;
import dev.wadi.auth.Scope;
import dev.wadi.web.FilterParser;
import dev.wadi.web.Gate;
import dev.wadi.web.Sessions;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** What all connections to one hub have in common. */
record HubRules(Scope scope, Gate gate, FilterParser filters, Sessions sessions, int maxSubscriptions) {
    CompletableFuture<Caller> admit(@Nullable String token) {
        return gate.authenticate(token).thenApply(caller -> caller.require(scope));
    }
}
