package dev.wadi.overload;

import static dev.wadi.overload.Site.secondsUntil;
import static java.time.Duration.ofSeconds;

import dev.wadi.testing.Api;
import dev.wadi.testing.RawSocket;
import dev.wadi.testing.Subscriber;
import java.util.ArrayList;
import java.util.List;

/** Sockets that stop. The gateway's count of open files tells when it has let go of them. */
final class Stalling {
    /** The neighbour's and the measurement's own. */
    private static final int OTHER_FILES = 10;

    private Stalling() {}

    static void deaf(Site site, Table table) throws Exception {
        Api api = site.as(Site.FLOODER);
        api.storeMany(1000, 2000);
        Neighbour neighbour = new Neighbour(site);
        double files = site.openFiles();
        try (Crowd crowd = new Crowd(site);
                Subscriber healthy = api.webSocket("").live()) {
            for (int i = 0; i < 1000; i++) {
                // Filters that differ, so that no two share a frame.
                String query = "type=many&type=x" + i + (i % 2 == 0 ? "&from=beginning" : "");
                crowd.addDeaf(
                        i % 10 == 0
                                ? Reading.page(site.token, query)
                                : i % 3 == 0 ? Reading.stream(site.token, query) : Reading.socket(site.token, query));
            }
            long start = System.nanoTime();
            List<Long> stored = new ArrayList<>();
            for (int i = 0; i < 10; i++) {
                stored.addAll(api.storeMany(1000, 200));
                stored.addAll(api.storeMany(1, 900_000));
            }
            boolean whole = healthy.offsets(stored.size()).equals(stored);
            table.check("Their own tenant's reader gets 13 MB, whole and in order", whole ? "yes" : "no", "yes", whole);
            table.atMost("That takes", (System.nanoTime() - start) / 1e9, 30, "s");
            allClosed(site, table, "1,000 readers that never read", start, 100, files);
            neighbour.check(table);
            site.checkMemory(table);
        }
    }

    static void bodies(Site site, Table table) throws Exception {
        Neighbour neighbour = new Neighbour(site);
        double files = site.openFiles();
        try (Crowd crowd = new Crowd(site)) {
            for (int i = 0; i < 1000; i++) {
                int length = i % 2 == 0 ? 100_000 : 8_000_000;
                crowd.addReader(RawSocket.announce(site.token, length) + "x".repeat(60_000));
            }
            long start = System.nanoTime();
            Site.pause(ofSeconds(2));
            site.checkMemory(table);
            allClosed(site, table, "1,000 bodies that never finish", start, 25, files);
            table.atLeast(
                    "Answered 408 or 429",
                    crowd.statuses.getOrDefault(408, 0) + crowd.statuses.getOrDefault(429, 0),
                    1000,
                    "");
            neighbour.check(table);
        }
    }

    static void strangers(Site site, Table table) throws Exception {
        Neighbour neighbour = new Neighbour(site);
        double files = site.openFiles();
        String endless = "GET / HTTP/1.1\r\n" + "a:b\r\n".repeat(2000) + "long: " + "x".repeat(50_000);
        try (Crowd crowd = new Crowd(site)) {
            for (int i = 0; i < 15_000; i++) {
                crowd.addReader(i % 5 == 0 ? endless : i % 5 == 1 ? RawSocket.announce(null, 8_000_000) : "");
            }
            long start = System.nanoTime();
            site.checkMemory(table);
            allClosed(site, table, "15,000 silent or half-spoken sockets", start, 25, files);
            neighbour.check(table);
        }
    }

    private static void allClosed(Site site, Table table, String what, long start, int limit, double filesBefore) {
        table.atMost(
                what + " are closed in",
                secondsUntil(start, limit, () -> site.openFiles() <= filesBefore + OTHER_FILES),
                limit,
                "s");
    }
}
