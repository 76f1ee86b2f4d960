package dev.wadi.overload;

import static dev.wadi.overload.Table.text;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.time.Duration.ofSeconds;

import dev.wadi.overload.Flood.Answers;
import dev.wadi.testing.Api;
import dev.wadi.testing.Programs;
import dev.wadi.testing.RawSocket;
import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import java.util.zip.GZIPOutputStream;

/** One tenant publishes more, or worse, than the node can take. */
final class Publishing {
    private static final String EVENT = "{\"type\":\"t\",\"source\":\"/flood\"}";
    private static final int MIB = 1 << 20;

    private Publishing() {}

    private static String request(Site site, String body, String... headers) {
        String[] all = Stream.concat(Stream.of(headers), Stream.of("Content-Length: " + body.length()))
                .toArray(String[]::new);
        return RawSocket.head("POST", Api.PUBLISH, site.token, all) + body;
    }

    private static String batch(String event, int count) {
        return "[" + String.join(",", Collections.nCopies(count, event)) + "]";
    }

    private static String with(String members) {
        return EVENT.replace("}", "," + members + "}");
    }

    static void batches(Site site, Table table) throws Exception {
        tenfold(site, table, request(site, batch(EVENT, 1000)), 1000, 8, 2000);
    }

    /** Nothing on one machine sends ten times the single publishes that the shipped route takes, so a step slows it. */
    static void slowRoute(Site site, Table table) throws Exception {
        Path route = site.routes.resolve("publish.yaml");
        String store = "        - to: eventlog:store\n";
        String delay = "        - delay: { constant: 200, asyncDelayed: false }\n";
        Files.writeString(route, Files.readString(route).replace(store, delay + store));
        Programs.eventually().until(() -> {
            site.as(Site.FLOODER).store("t", "r");
            long start = System.nanoTime();
            site.as(Site.FLOODER).store("t", "r");
            return System.nanoTime() - start > 200e6;
        });
        tenfold(site, table, request(site, EVENT), 1, 400, 5000);
    }

    /** @param enough connections to keep the node busy, and too few for a refusal */
    private static void tenfold(Site site, Table table, String request, int events, int enough, int many)
            throws Exception {
        int accepted = events == 1 ? 201 : 200;
        double sustainable;
        try (Flood flood = new Flood(site, enough, request)) {
            flood.run(Flood.FLAT_OUT, ofSeconds(events == 1 ? 3 : 10));
            Answers answers = flood.run(Flood.FLAT_OUT, ofSeconds(4));
            sustainable = answers.count(accepted) / answers.seconds();
            table.note("Sustainable load", text("%,.0f events/s", sustainable * events));
        }
        try (Flood flood = new Flood(site, many, request)) {
            double rate = 10.5 * sustainable;
            table.atMost("Live heap under load", liveDuring(site, flood, rate), Site.MOST_LIVE_MB, "MB");
            double early = site.liveMb();
            long before = site.storedEvents();
            Neighbour neighbour = new Neighbour(site);
            Answers answers = flood.run(rate, ofSeconds(10));
            table.note("The feed is then behind by", text("%,.0f events", site.metric("wadi_feed_lag")));
            neighbour.check(table);
            double times = answers.sent() / 10.0 / sustainable;
            table.check("Offered", text("%.1f times that", times), ">= 10", times >= 10);
            table.note(
                    "Accepted meanwhile", text("%,.0f events/s", answers.count(accepted) * events / answers.seconds()));
            only(table, "Answers", answers, Set.of(accepted, 429));
            table.atMost(
                    "A refusal takes, at the 99th percentile",
                    answers.byStatus().get(429).getValueAtPercentile(99) / 1e3,
                    1000,
                    "ms");
            table.atMost(
                    "Events stored, less those acknowledged",
                    (double) Math.abs(
                            site.storedEvents() - before - neighbour.stored() - answers.count(accepted) * events),
                    0,
                    "");
            double late = site.liveMb();
            table.check(
                    "Live heap before and after those ten seconds",
                    text("%.0f MB, %.0f MB", early, late),
                    "grows <= 20",
                    late <= early + 20);
        }
        site.checkMemory(table);
    }

    private static double liveDuring(Site site, Flood flood, double rate) throws IOException {
        CompletableFuture<Double> live = CompletableFuture.supplyAsync(
                () -> {
                    Site.pause(ofSeconds(1));
                    return site.liveMb();
                },
                Thread::startVirtualThread);
        while (!live.isDone()) {
            flood.run(rate, ofSeconds(4));
        }
        return live.join();
    }

    static void singles(Site site, Table table) throws Exception {
        flatOut(site, table, 5000, request(site, EVENT), 201);
    }

    static void large(Site site, Table table) throws Exception {
        flatOut(site, table, 100, request(site, batch(with("\"data\":\"" + "x".repeat(MIB - 2000) + "\""), 8)), 200);
    }

    /** With a subscriber, so that the node also keeps and sends what it stores. */
    private static void flatOut(Site site, Table table, int connections, String request, int accepted)
            throws Exception {
        try (Flood flood = new Flood(site, connections, request);
                Crowd reader = new Crowd(site)) {
            reader.addReader(Reading.socket(site.token, ""));
            table.atMost("Live heap under load", liveDuring(site, flood, Flood.FLAT_OUT), Site.MOST_LIVE_MB, "MB");
            Neighbour neighbour = new Neighbour(site);
            Answers answers = flood.run(Flood.FLAT_OUT, ofSeconds(8));
            neighbour.check(table);
            only(table, text("Answers in 8 s, over %,d connections", connections), answers, Set.of(accepted, 429));
        }
        site.checkMemory(table);
    }

    /** Input that is over a limit, or within them all and as costly as it can be. */
    static void input(Site site, Table table) throws Exception {
        record Case(String what, String request, int status) {}
        String[] binary = {"ce-specversion: 1.0", "ce-id: 1", "ce-source: /s", "ce-type: t", "Content-Type: text/plain"
        };
        String attributes =
                IntStream.range(0, 240).mapToObj(i -> "\"a" + i + "\":\"v\"").collect(Collectors.joining(","));
        List<Case> cases = List.of(
                new Case("20 MiB", request(site, "x".repeat(20 * MIB)), 413),
                new Case("8 MiB without a token", RawSocket.announce(null, 8 * MIB) + "x".repeat(8 * MIB), 401),
                new Case("A million levels of nesting", request(site, with("\"data\":" + "[".repeat(MIB))), 400),
                new Case("256 MiB of zeros, compressed", request(site, zeros(), "Content-Encoding: gzip"), 400),
                new Case("200,000 events in a batch", request(site, batch(EVENT, 200_000)), 413),
                new Case("8 MiB of text that JSON must escape", request(site, "\1".repeat(8 * MIB), binary), 413),
                new Case("Batches with 240 attributes an event", request(site, batch(with(attributes), 1000)), 200),
                new Case(
                        "Batches with a 16 KB Idempotency-Key",
                        request(site, batch(EVENT, 1000), "Idempotency-Key: " + "k".repeat(16_000)),
                        400));
        Neighbour neighbour = new Neighbour(site);
        for (Case input : cases) {
            try (Flood flood = new Flood(site, 20, input.request());
                    Crowd reader = new Crowd(site)) {
                // Its filter makes the node read the attributes of what it keeps.
                reader.addReader(Reading.socket(site.token, "filter=EXISTS%20id"));
                only(table, input.what(), flood.run(Flood.FLAT_OUT, ofSeconds(2)), Set.of(input.status(), 429));
            }
        }
        neighbour.check(table);
        site.checkMemory(table);
    }

    private static String zeros() throws IOException {
        ByteArrayOutputStream packed = new ByteArrayOutputStream();
        try (GZIPOutputStream zip = new GZIPOutputStream(packed)) {
            for (int i = 0; i < 256; i++) {
                zip.write(new byte[MIB]);
            }
        }
        return packed.toString(ISO_8859_1);
    }

    /** A node that answered nothing but 429 would not pass. */
    static void only(Table table, String what, Answers answers, Set<Integer> allowed) {
        Set<Integer> seen = answers.byStatus().keySet();
        table.check(
                what,
                answers.statuses(),
                allowed.stream().sorted().map(String::valueOf).collect(Collectors.joining(" or ")),
                allowed.containsAll(seen) && !Set.of(429).containsAll(seen));
    }
}
