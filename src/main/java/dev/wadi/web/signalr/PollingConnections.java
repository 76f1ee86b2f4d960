package dev.wadi.web.signalr;

import dev.wadi.auth.Caller;
import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import io.netty.channel.EventLoop;
import java.util.HashMap;
import java.util.Map;

/** A node's long-polling connections. One holds no socket between its requests, so each tenant has a quota. */
final class PollingConnections {
    private final Map<String, PollingTransport> byId = new HashMap<>();
    private final Map<String, Integer> countByTenant = new HashMap<>();
    private final Tickets tickets;
    private final int maxPerTenant;

    PollingConnections(Tickets tickets, int maxPerTenant) {
        this.tickets = tickets;
        this.maxPerTenant = maxPerTenant;
    }

    /** Opens the connection if the id comes from a recent negotiation with this node. Call it on the loop. */
    synchronized PollingTransport findOrOpen(String id, HubRules rules, Caller caller, EventLoop loop, String client) {
        if (!byId.containsKey(id) && tickets.isFresh(id)) {
            rules.sessions().requireOpen();
            String tenant = caller.tenant();
            if (countByTenant.getOrDefault(tenant, 0) >= maxPerTenant) {
                throw new Rejection(
                        Reason.OVERLOADED,
                        "A tenant may have " + maxPerTenant
                                + " long-polling connections to a node (wadi.limits.polling-connections). Use WebSockets.");
            }
            byId.put(id, new PollingTransport(rules, loop, caller, client, () -> forget(id, tenant)));
            countByTenant.merge(tenant, 1, Integer::sum);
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

    private synchronized void forget(String id, String tenant) {
        byId.remove(id);
        countByTenant.computeIfPresent(tenant, (same, count) -> count == 1 ? null : count - 1);
    }
}
