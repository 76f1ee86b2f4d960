package dev.wadi.web.signalr;

import com.fasterxml.jackson.databind.node.ArrayNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.wadi.auth.Caller;
import dev.wadi.auth.Scope;
import dev.wadi.event.Json;
import dev.wadi.event.MediaType;
import dev.wadi.event.Rejection;
import dev.wadi.quota.Quota;
import dev.wadi.quota.Quotas;
import dev.wadi.web.EventsQuery;
import dev.wadi.web.FilterParser;
import dev.wadi.web.Gate;
import dev.wadi.web.Problems;
import dev.wadi.web.Requests;
import dev.wadi.web.Sessions;
import dev.wadi.web.Socket;
import io.vertx.core.Handler;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.ext.web.Router;
import io.vertx.ext.web.RoutingContext;
import java.util.List;
import java.util.Objects;
import java.util.UUID;

/** The HTTP side of both hubs. Every request is authenticated before its body is read. */
public final class Hubs {
    private interface Action {
        void run(HubRules hub, HttpServerRequest http, Caller caller);
    }

    private final Tickets tickets = new Tickets();
    private final PollingConnections polling;
    private final Problems problems;
    private final Quota inFlight;

    public Hubs(Problems problems, Quotas quotas) {
        this.problems = problems;
        this.polling = new PollingConnections(tickets, quotas.pollingConnections);
        this.inFlight = quotas.inFlight;
    }

    public void install(Router router, Gate gate, FilterParser filters, Sessions sessions, int maxSubscriptions) {
        install(router, "/v1/subscribe", new HubRules(Scope.SUBSCRIBE, gate, filters, sessions, maxSubscriptions));
        install(
                router,
                "/v1/subscribe-all",
                new HubRules(Scope.ALL_TENANTS, gate, filters, sessions, maxSubscriptions));
    }

    /** While the gateway stops: whether a long-polling client has yet to fetch the message that says so. */
    public boolean isBusy() {
        return !polling.areFinished();
    }

    private void install(Router router, String path, HubRules hub) {
        router.post(path + "/negotiate").handler(admitted(hub, this::negotiate));
        router.get(path).handler(admitted(hub, this::connect));
        router.post(path).handler(admitted(hub, this::post));
        router.delete(path).handler(admitted(hub, this::delete));
    }

    private Handler<RoutingContext> admitted(HubRules hub, Action action) {
        return context -> {
            HttpServerRequest http = context.request().pause();
            http.response().putHeader("Cache-Control", "no-store");
            Requests.then(
                    Requests.loop(http),
                    hub.admit(hub.gate().token(http)),
                    caller -> action.run(hub, http, caller),
                    failure -> problems.send(http.resume().response(), failure));
        };
    }

    /** Leaving out useStatefulReconnect declines it. */
    private void negotiate(HubRules hub, HttpServerRequest http, Caller caller) {
        hub.sessions().requireRoom(http, caller);
        String version = Requests.parameters(http).get("negotiateVersion");
        ObjectNode answer = Json.MAPPER.createObjectNode();
        if (version == null || EventsQuery.offset("negotiateVersion", version, "0 or 1") == 0) {
            answer.put("negotiateVersion", 0).put("connectionId", tickets.issue());
        } else {
            answer.put("negotiateVersion", 1)
                    .put("connectionId", UUID.randomUUID().toString())
                    .put("connectionToken", tickets.issue());
        }
        ArrayNode transports = answer.putArray("availableTransports");
        for (String name : List.of("WebSockets", "LongPolling")) {
            transports
                    .addObject()
                    .put("transport", name)
                    .putArray("transferFormats")
                    .add("Text");
        }
        http.resume().response().putHeader("Content-Type", MediaType.JSON).end(Buffer.buffer(Json.bytes(answer)));
    }

    /** A WebSocket's id is not looked at, so it may come from another node's negotiation or from none. */
    private void connect(HubRules hub, HttpServerRequest http, Caller caller) {
        String client = Objects.requireNonNullElse(Requests.parameters(http).get("client"), "signalr");
        if (Requests.isWebSocket(http)) {
            hub.sessions().requireRoom(http, caller);
            Socket.accept(http, socket -> {
                SocketTransport transport = new SocketTransport(socket);
                transport.attach(new HubConnection(hub, http, caller, client, transport));
            });
        } else {
            polling.findOrOpen(id(http), hub, caller, http, client).poll(http.resume());
        }
    }

    private void post(HubRules hub, HttpServerRequest http, Caller caller) {
        PollingTransport connection = polling.find(id(http), hub, caller);
        Buffer body = Buffer.buffer();
        Quota.Claim claim = inFlight.claim(caller.tenant());
        http.exceptionHandler(broken -> claim.release());
        http.endHandler(ended -> {
            claim.release();
            connection.post(body.getBytes(), http.response());
        });
        http.handler(chunk -> {
            try {
                if (body.length() + chunk.length() > Records.MAX_WAITING_BYTES) {
                    throw new Rejection(
                            Rejection.Reason.TOO_LARGE,
                            "A request to a hub may take " + Records.MAX_WAITING_BYTES + " bytes. Split it.");
                }
                claim.take(chunk.length());
                body.appendBuffer(chunk);
            } catch (Rejection e) {
                claim.release();
                problems.send(http.handler(null).endHandler(null).response(), e);
            }
        });
        http.resume();
    }

    private void delete(HubRules hub, HttpServerRequest http, Caller caller) {
        polling.find(id(http), hub, caller).delete(http.resume().response());
    }

    private static String id(HttpServerRequest http) {
        String id = Requests.parameters(http).get("id");
        if (id == null) {
            throw Rejection.invalid("id", "This is a SignalR hub. Open a WebSocket, or negotiate and pass the 'id'.");
        }
        return id;
    }
}
