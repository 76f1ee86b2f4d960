package dev.wadi.overload;

import dev.wadi.testing.Api;
import dev.wadi.testing.Programs;
import dev.wadi.testing.RawSocket;
import dev.wadi.testing.Subscriber;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;

/**
 * A well-behaved tenant. Over and over, it publishes on a new connection, waits for the event on its WebSocket, and reads
 * an old event from history. It never retries.
 */
final class Neighbour {
    private static final int SLOWEST_MILLIS = 3000;

    private final List<Double> deliveries = new ArrayList<>();
    private final List<Double> pages = new ArrayList<>();
    private final List<String> failures = new ArrayList<>();
    private final int port;
    private final Api api;
    private final Subscriber subscriber;
    private final long first;
    private final Thread thread;
    private volatile boolean stopped;

    Neighbour(Site site) {
        port = site.port();
        api = site.as("neighbour");
        first = api.store("first", "r");
        api.history("to=" + first);
        subscriber = api.webSocket("").live();
        thread = Programs.background("neighbour", this::run);
    }

    private void run() {
        String event = Api.event("t", "r");
        while (!stopped) {
            long start = System.nanoTime();
            try (RawSocket socket = new RawSocket(port)) {
                socket.send(RawSocket.announce(api.token(), event.length()) + event)
                        .reply()
                        .expect(201);
                subscriber.expect("t");
                long delivered = System.nanoTime();
                deliveries.add((delivered - start) / 1e6);
                Api.Reply page =
                        api.get(Api.EVENTS + "?from=" + first + "&to=" + first).expect(200);
                pages.add((System.nanoTime() - delivered) / 1e6);
                if (page.json().size() != 1) {
                    failures.add("The page was " + page.body());
                }
            } catch (RuntimeException | AssertionError e) {
                failures.add(e.toString());
            }
            Site.pause(Duration.ofMillis(50));
        }
    }

    /** Once it has been checked. */
    int stored() {
        return 1 + deliveries.size();
    }

    void check(Table table) throws InterruptedException {
        stopped = true;
        thread.join();
        subscriber.close();
        table.check(
                "Another tenant: refused or lost",
                failures.size() + " of " + (failures.size() + pages.size())
                        + (failures.isEmpty() ? "" : ": " + failures.get(0)),
                "0",
                failures.isEmpty());
        check(table, "Another tenant: from connecting and publishing to delivery", deliveries);
        check(table, "Another tenant: a page of history", pages);
    }

    private static void check(Table table, String what, List<Double> millis) {
        List<Double> sorted = millis.stream().sorted().toList();
        double worst = sorted.getLast();
        table.check(
                what,
                Table.text("median %,.0f ms, worst %,.0f ms", sorted.get(sorted.size() / 2), worst),
                Table.text("worst <= %,d", SLOWEST_MILLIS),
                worst <= SLOWEST_MILLIS);
    }
}
