package dev.wadi.overload;

import static dev.wadi.overload.Table.text;

import dev.wadi.event.Text;
import dev.wadi.quota.Quotas;
import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.RawSocket;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Queue;
import java.util.function.DoubleSupplier;

/**
 * Each second, a new tenant publishes and opens connections of every kind, which it abandons half a minute later. The
 * tenant that leaves reads history that is too old for the node's memory. What the node holds must not grow.
 */
record Soak(Duration length) implements Overload.Scenario {
    /** So that their state for each tenant is part of it. */
    static final Map<String, String> QUOTAS =
            Map.of("WADI_QUOTAS_PUBLISH_RATE", "1000", "WADI_QUOTAS_CONNECTIONS", "100", "WADI_QUOTAS_REPLAYS", "10");

    private static final int STAY = 30;
    private static final int SAMPLE_EVERY = 30;

    /** Until then caches fill, and the first abandoned connections have yet to time out. */
    private static final int WARM_UP = 180;

    private static final String HUB = "/v1/subscribe";
    private static final String CALLS = "{\"protocol\":\"json\",\"version\":1}\u001e"
            + "{\"type\":1,\"target\":\"Subscribe\",\"arguments\":[{\"subscriptionId\":\"s\"}]}\u001e";

    /** @param slack what it may differ by without a leak */
    private record Gauge(String what, DoubleSupplier reading, double slack, List<Double> samples) {
        Gauge(String what, DoubleSupplier reading, double slack) {
            this(what, reading, slack, new ArrayList<>());
        }

        void check(Table table) {
            int third = samples.size() / 3;
            double early = median(samples.subList(0, third));
            double late = median(samples.subList(samples.size() - third, samples.size()));
            table.check(
                    what + ", first and last third",
                    text("%.1f, %.1f", early, late),
                    text("grows <= %.0f", slack),
                    late <= early + slack);
        }

        private static double median(List<Double> values) {
            return values.stream().sorted().toList().get(values.size() / 2);
        }
    }

    private record Visit(String tenant, List<AutoCloseable> connections) {
        void leave() throws Exception {
            for (AutoCloseable connection : connections) {
                connection.close();
            }
        }
    }

    @Override
    public void run(Site site, Table table) throws Exception {
        List<Gauge> gauges = List.of(
                new Gauge("Live heap in MB", site::liveMb, 2),
                new Gauge("Direct memory in MB", site::directMb, 4),
                new Gauge("Threads", () -> site.metric("jvm_threads_live_threads"), 4),
                new Gauge("Open files", site::openFiles, 30),
                new Gauge("Consumers", site::consumers, 2));
        Queue<Visit> visits = new ArrayDeque<>();
        long start = System.nanoTime();
        long connections = 0;
        for (int second = 1; second <= length.toSeconds(); second++) {
            Visit visit = arrive(site, "t" + second);
            visits.add(visit);
            connections += visit.connections().size();
            if (visits.size() > STAY) {
                Visit oldest = visits.remove();
                if (site.as(oldest.tenant()).history("limit=60").size() != 60) {
                    throw new IllegalStateException("History is missing for " + oldest.tenant());
                }
                oldest.leave();
            }
            if (second >= WARM_UP && second % SAMPLE_EVERY == 0) {
                gauges.forEach(gauge -> gauge.samples().add(gauge.reading().getAsDouble()));
            }
            Site.pause(Duration.ofSeconds(second).minusNanos(System.nanoTime() - start));
        }
        table.note(
                "In " + length.toMinutes() + " minutes",
                text("%,d sockets, %,d events", connections, site.storedEvents()));
        gauges.forEach(gauge -> gauge.check(table));
        for (Visit visit : visits) {
            visit.leave();
        }
        // The request for the metric holds its own share.
        table.atMost(
                "With all clients gone, every share is given back in",
                Site.secondsUntil(System.nanoTime(), 130, () -> site.metric("wadi_share_used") == Quotas.REQUEST_BYTES),
                130,
                "s");
        table.atMost("Consumers left, the node's own included", (double) site.consumers(), 1, "");
    }

    private static Visit arrive(Site site, String tenant) {
        Api api = site.as(tenant);
        String token = Node.token(tenant);
        List<AutoCloseable> open = new ArrayList<>();
        String filter = "filter=" + Text.percentEncode("source <> '" + tenant + "'");
        for (String query : List.of("", "", "resource=r", "type=many", filter, "from=1", "from=1&to=now")) {
            open.add(dial(site, Reading.socket(token, query), 101));
            open.add(dial(site, Reading.stream(token, query), 200));
        }
        RawSocket hub = dial(site, RawSocket.head("GET", HUB, token, RawSocket.WEB_SOCKET), 101);
        open.add(hub.send("\u0081" + (char) (0x80 + CALLS.length()) + "\0\0\0\0" + CALLS));
        String polling =
                HUB + "?id=" + api.post(HUB + "/negotiate", "").expect(200).text("connectionId");
        open.add(dial(site, RawSocket.head("GET", polling, token), 200));
        api.post(polling, CALLS).expect(200);
        open.add(dial(site, RawSocket.announce(null, 1000), 401));
        for (String unfinished : List.of("", "GET / HT", RawSocket.announce(token, 100_000) + "{")) {
            open.add(new RawSocket(site.port()).send(unfinished));
        }
        api.storeMany(100, 200);
        api.publishTransient("t");
        return new Visit(tenant, open);
    }

    private static RawSocket dial(Site site, String request, int status) {
        RawSocket socket = new RawSocket(site.port()).send(request);
        socket.reply().expect(status);
        return socket;
    }
}
