package dev.wadi.overload;

import static dev.wadi.overload.Site.secondsUntil;
import static dev.wadi.overload.Table.text;
import static java.time.Duration.ofSeconds;

import dev.wadi.event.Text;
import dev.wadi.testing.Api;
import dev.wadi.testing.RawSocket;
import java.util.Set;

/** One tenant subscribes to more than the node can serve. */
final class Reading {
    private Reading() {}

    static String socket(String token, String query) {
        return RawSocket.head("GET", Api.EVENTS + "?" + query, token, RawSocket.WEB_SOCKET);
    }

    static String stream(String token, String query) {
        return RawSocket.head("GET", Api.EVENTS + "?" + query, token, "Accept: text/event-stream");
    }

    static String page(String token, String query) {
        return RawSocket.head("GET", Api.EVENTS + "?limit=1000&" + query, token);
    }

    /** Each starts somewhere else, so that no two share a read. */
    static void replays(Site site, Table table) throws Exception {
        Neighbour neighbour = new Neighbour(site);
        for (int i = 0; i < 40; i++) {
            site.as(Site.FLOODER).storeMany(1000, 2000);
        }
        try (Crowd crowd = new Crowd(site);
                Flood pages = new Flood(site, 500, page(site.token, ""))) {
            for (int i = 0; i < 2000; i++) {
                crowd.addReader(socket(site.token, "to=now&from=" + 10 * i));
            }
            Flood.Answers answers = pages.run(Flood.FLAT_OUT, ofSeconds(5));
            Publishing.only(
                    table, "Pages of 2 MB, 500 at once beside 2,000 replays of 80 MB", answers, Set.of(200, 429, 503));
            neighbour.check(table);
            table.note(
                    "Sent to the flooder",
                    text("%,.0f events/s", site.metric("wadi_delivered_total") / answers.seconds()));
            table.atMost("Consumers on the server", (double) site.consumers(), 13, "");
            site.checkMemory(table);
        }
    }

    static void reconnect(Site site, Table table) throws Exception {
        Api api = site.as(Site.FLOODER);
        long first = api.storeMany(200, 200).get(0);
        for (int i = 0; i < 30; i++) {
            site.as("other").storeMany(1, 900_000);
        }
        Neighbour neighbour = new Neighbour(site);
        try (Crowd crowd = new Crowd(site)) {
            long start = System.nanoTime();
            for (int i = 0; i < 5000; i++) {
                crowd.addReader(socket(site.token, "from=" + (first + i % 101)));
            }
            long due = 0;
            for (int i = 0; i < 5000; i++) {
                due += 200 - i % 101;
            }
            long all = due;
            table.atMost(
                    "5,000 subscribers, 100 to 200 events behind, catch up in",
                    secondsUntil(start, 30, () -> site.metric("wadi_delivered_total") >= all),
                    30,
                    "s");
            table.atLeast("Of them connected", crowd.statuses.getOrDefault(101, 0), 5000, "");
            neighbour.check(table);
            site.checkMemory(table);
        }
    }

    static void connections(Site site, Table table) throws Exception {
        try (Crowd crowd = new Crowd(site)) {
            int opened = 0;
            while (!crowd.statuses.containsKey(429) && opened < 19_000) {
                for (int i = 0; i < 500; i++) {
                    crowd.addReader(socket(site.token, "resource=r" + opened++));
                }
                int all = opened;
                secondsUntil(System.nanoTime(), 10, () -> crowd.answered() >= all - 1000);
            }
            int all = opened;
            secondsUntil(System.nanoTime(), 10, () -> crowd.answered() == all);
            table.atLeast("One tenant's WebSockets", crowd.statuses.getOrDefault(101, 0), 15_000, "");
            table.atLeast("Further ones answered 429", crowd.statuses.getOrDefault(429, 0), 1, "");
            Neighbour neighbour = new Neighbour(site);
            Site.pause(ofSeconds(4));
            neighbour.check(table);
            site.checkMemory(table);
        }
    }

    /** Each filter differs, matches nothing, and makes nearly the most passes over the longest attribute. */
    static void filters(Site site, Table table) throws Exception {
        String passes = " OR UPPER(long) = 'x'".repeat(60);
        String event = "{\"type\":\"t\",\"source\":\"/s\",\"long\":\"" + "é".repeat(16_000) + "\"}";
        try (Crowd crowd = new Crowd(site)) {
            for (int i = 0; i < 500; i++) {
                crowd.addReader(socket(site.token, "filter=" + Text.percentEncode("id = '" + i + "'" + passes)));
            }
            secondsUntil(System.nanoTime(), 30, () -> crowd.answered() == 500);
            table.atLeast("Subscribers with the costliest filters", crowd.statuses.getOrDefault(101, 0), 500, "");
            Neighbour neighbour = new Neighbour(site);
            for (int i = 0; i < 80; i++) {
                site.as(Site.FLOODER).publish(event).expect(201);
                Site.pause(ofSeconds(1).dividedBy(20));
            }
            neighbour.check(table);
            site.checkMemory(table);
        }
    }
}
