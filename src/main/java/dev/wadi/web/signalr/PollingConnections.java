package dev.wadi.web.signalr;

import dev.wadi.auth.Caller;
import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import dev.wadi.quota.Quota;
import io.vertx.core.http.HttpServerRequest;
import java.util.HashMap;
import java.util.Map;

/** A node's long-polling connections. One holds no socket between its requests, so each tenant has a quota. */
final class PollingConnections {
    private final Map<String, PollingTransport> byId = new HashMap<>();
    private final Tickets tickets;
    private final Quota quota;

    PollingConnections(Tickets tickets, Quota quota) {
        this.tickets = tickets;
        this.quota = quota;
    }

    /** Opens the connection if the id comes from a recent negotiation with this node. Call it on the loop. */
    synchronized PollingTransport findOrOpen(
            String id, HubRules rules, Caller caller, HttpServerRequest http, String client) {
        if (!byId.containsKey(id) && tickets.isFresh(id)) {
            rules.sessions().requireRoom(http, caller);
            Quota.Claim claim = quota.claim(caller.tenant()).take(1);
            byId.put(id, new PollingTransport(rules, http, caller, client, () -> forget(id, claim)));
        }
        return find(id, rules, caller);
    }

    /** Somebody else's connection looks like none. */
    synchronized PollingTransport find(String id, HubRules rules, Caller caller) {
        PollingTransport connection = byId.get(id);
        if (connection == null || !connection.belongsTo(rules, caller)) {
            throw new Rejection(
                    Reason.NOT_FOUND,
                    "This node has no such connection. Negotiate again; long polling needs sticky sessions.");
        }
        return connection;
    }

    synchronized boolean areFinished() {
        return byId.values().stream().allMatch(PollingTransport::isFinished);
    }

    private synchronized void forget(String id, Quota.Claim claim) {
        byId.remove(id);
        claim.release();
    }
}
