package dev.wadi.bench;

import static dev.wadi.bench.Subscription.Protocol.SIGNALR;
import static dev.wadi.bench.Subscription.Protocol.SSE;
import static dev.wadi.bench.Subscription.Protocol.WEBSOCKET;

import dev.wadi.bench.Result.By;
import dev.wadi.bench.Subscription.Protocol;
import dev.wadi.event.Text;
import dev.wadi.testing.Node;
import java.util.List;
import java.util.function.IntFunction;

/** Live delivery to many sockets. With several tenants, the sockets are shared out and an event reaches its tenant's. */
final class FanOutRows {
    private static final int SOCKETS = 1000;

    /** These bound the deliveries under way, and those of a steady second. Neither binds at 2 KB. */
    private static final long WINDOW_BYTES = 512 << 20;

    private static final long STEADY_BYTES = 1 << 30;

    /** Sockets that are shared out evenly among resources. */
    private record Crowd(Setup setup, int sockets, int resources) {
        static Crowd broadcast(Setup setup) {
            return new Crowd(setup, SOCKETS, setup.tenants());
        }

        int each() {
            return sockets / resources;
        }

        int window() {
            return setup.atMost(each() < 100 ? 2000 : 200, WINDOW_BYTES / each());
        }

        int steadyRate() {
            return each() < 100 ? setup.atMost(2000, 40 << 20) : setup.atMost(100, STEADY_BYTES / 4 / each());
        }

        String note() {
            return (resources > 1 ? ", " + each() + " for each event" : "") + PublishRows.steadyNote(steadyRate());
        }

        IntFunction<Subscription> byResource(Protocol protocol) {
            return group -> Subscription.toResource(protocol, setup.tenant(group), Template.inGroup("r%g", group));
        }
    }

    private interface Method {
        Figures measure(Load load) throws Exception;
    }

    private FanOutRows() {}

    static List<Row> targets() {
        return List.of(
                broadcast("broadcast", "Broadcast to 1,000 WebSockets", WEBSOCKET, 3),
                broadcast("sse", "Broadcast to 1,000 SSE streams", SSE, 2),
                broadcast("signalr", "Broadcast to 1,000 SignalR sockets", SIGNALR, 2),
                Row.of("latency", "fan-out", "p99 at 500 events/s to 1,000 WebSockets", FanOutRows::latency),
                Row.of(
                        "selective",
                        "fan-out",
                        "10,000 WebSockets over 1,000 resources",
                        (rig, setup) -> beside(
                                rig,
                                "10,000 WebSockets over 1,000 resources",
                                new Crowd(setup, 10_000, 1000),
                                WEBSOCKET,
                                1)));
    }

    static List<Row> features() {
        return List.of(
                Row.of("cesql", "features", "Broadcast through CESQL filters", FanOutRows::filtered),
                Row.of("transient", "features", "Broadcast of transient events", FanOutRows::passing));
    }

    private static Row broadcast(String name, String what, Protocol protocol, double target) {
        return Row.of(
                name, "fan-out", what, (rig, setup) -> beside(rig, what, Crowd.broadcast(setup), protocol, target));
    }

    private static Result beside(Rig rig, String what, Crowd crowd, Protocol protocol, double target) throws Exception {
        return By.DELIVERIES.compare(
                what + crowd.note(),
                wadi(rig, crowd, protocol),
                Nchan.NAME,
                nchan(rig, crowd, protocol == SSE ? SSE : WEBSOCKET),
                Target.atLeast(target));
    }

    private static Result latency(Rig rig, Setup setup) throws Exception {
        Crowd crowd = Crowd.broadcast(setup);
        int rate = setup.atMost(500, STEADY_BYTES / crowd.each());
        Method steady = load -> {
            // A steady rate alone would take minutes to get the code compiled.
            rig.rounds().warm(load.server(), load::round, Pace.flatOut(crowd.window()));
            return rig.rounds().measure(load.server(), load::round, Pace.steady(rate));
        };
        return By.P99.compare(
                "%d events/s to 1,000 WebSockets%s"
                        .formatted(rate, crowd.resources() > 1 ? ", " + crowd.each() + " for each event" : ""),
                run(rig.wadi(), Requests.toWadi(setup, crowd.resources()), crowd, crowd.byResource(WEBSOCKET), steady),
                Nchan.NAME,
                nchan(crowd, WEBSOCKET, steady),
                Target.atMost(1 / 3.0));
    }

    private static Result filtered(Rig rig, Setup setup) throws Exception {
        Crowd crowd = Crowd.broadcast(setup);
        int[] opened = {0};
        IntFunction<Subscription> subscription = group -> Subscription.toWadi(
                setup.tenant(group),
                "filter="
                        + Text.percentEncode("type = 'reading' AND source LIKE '/f%' AND resourceid <> 'x"
                                + opened[0]++ / 10 + "'"));
        return By.DELIVERIES.compare(
                "Broadcast to 1,000 WebSockets through 100 CESQL filters" + crowd.note(),
                run(rig.wadi(), Requests.toWadi(setup, crowd.resources()), crowd, subscription, flatOut(rig, crowd)),
                "Wadi without them",
                wadi(rig, crowd, WEBSOCKET),
                Target.NONE);
    }

    private static Result passing(Rig rig, Setup setup) throws Exception {
        Crowd crowd = Crowd.broadcast(setup);
        String event = "{\"istransient\":true," + setup.structured().substring(1);
        return By.DELIVERIES.compare(
                "Transient events to 1,000 WebSockets" + crowd.note(),
                run(
                        rig.wadi().withoutStream(),
                        Requests.toWadi(setup, crowd.resources(), Node::token, Requests.STRUCTURED, event),
                        crowd,
                        crowd.byResource(WEBSOCKET),
                        flatOut(rig, crowd)),
                Nchan.NAME,
                nchan(rig, crowd, WEBSOCKET),
                Target.NONE);
    }

    private static Figures wadi(Rig rig, Crowd crowd, Protocol protocol) throws Exception {
        Requests requests = Requests.toWadi(crowd.setup(), crowd.resources());
        return rig.once(
                "Wadi " + protocol + crowd,
                crowd.setup(),
                () -> run(rig.wadi(), requests, crowd, crowd.byResource(protocol), flatOut(rig, crowd)));
    }

    private static Figures nchan(Rig rig, Crowd crowd, Protocol protocol) throws Exception {
        return rig.once(
                Nchan.NAME + protocol + crowd, crowd.setup(), () -> nchan(crowd, protocol, flatOut(rig, crowd)));
    }

    private static Figures nchan(Crowd crowd, Protocol protocol, Method method) throws Exception {
        try (Nchan nchan = new Nchan(crowd.setup(), crowd.resources())) {
            Requests requests = Requests.toPeer(crowd.setup(), crowd.resources(), Nchan.PUBLISH);
            return run(nchan.server(), requests, crowd, group -> Nchan.subscription(protocol, group), load -> {
                // Nchan answers a subscriber before its workers have told each other.
                Thread.sleep(500);
                return method.measure(load);
            });
        }
    }

    private static Method flatOut(Rig rig, Crowd crowd) {
        return load -> rig.rounds().measure(load, crowd.window(), crowd.steadyRate());
    }

    private static Figures run(
            Server server, Requests requests, Crowd crowd, IntFunction<Subscription> subscription, Method method)
            throws Exception {
        try (Load load = new Load(server, requests)) {
            load.subscribe(crowd.sockets(), crowd.resources(), subscription);
            return method.measure(load);
        }
    }
}
