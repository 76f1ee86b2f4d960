package dev.wadi.quota;

import dev.wadi.settings.Key;
import dev.wadi.settings.PerTenant;
import dev.wadi.settings.Settings;
import java.util.List;
import java.util.stream.Stream;

/** A node's quotas. The supplies that tenants share are sized so that together they fit the heap. */
public final class Quotas {
    /** Of {@link #inFlight}, for each event of a request. */
    public static final int EVENT_BYTES = 1 << 10;

    /** Of {@link #inFlight}, for a request with its first event. */
    public static final int REQUEST_BYTES = 8 << 10;

    /** More than this in flight adds no throughput, and only makes everybody's wait longer. */
    private static final long MOST_IN_FLIGHT = 64 << 20;

    /** About twice what an idle subscriber takes. */
    private static final int HEAP_FOR_A_SOCKET = 12 << 10;

    public final Quota inFlight;
    public final Quota sockets;
    public final Quota subscriptionMemory;
    public final Quota unsent;
    public final Quota connections;
    public final Quota pollingConnections;
    public final Quota replays;
    public final Rate publishRate;

    /** Of every kind. Subscribers cannot take the last sixteenth. */
    public final int maxSockets;

    /** @param files how many more the process may open */
    public Quotas(Settings settings, long heap, long files) {
        long largest =
                REQUEST_BYTES + settings.get(Key.REQUEST_SIZE) + (long) settings.get(Key.BATCH_EVENTS) * EVENT_BYTES;
        long open = Math.max(largest, settings.get(Key.IN_FLIGHT).orElse(Math.min(heap / 16, MOST_IN_FLIGHT)));
        inFlight = Quota.shared(
                new Refusals(Key.IN_FLIGHT, "the node is busy and the tenant has its share of requests. Slow down."),
                open,
                Math.max(open / 2, 2 * largest));

        maxSockets = settings.get(Key.SOCKETS).orElse((int) Math.min(files, heap / HEAP_FOR_A_SOCKET));
        int forSubscribers = maxSockets - maxSockets / 16;
        sockets = Quota.shared(
                new Refusals(Key.SOCKETS, "the node is full and the tenant has its share. Try another node."),
                forSubscribers - forSubscribers / 8,
                forSubscribers / 8);

        long memory = settings.get(Key.SUBSCRIPTION_MEMORY).orElse(heap / 8);
        subscriptionMemory = Quota.shared(
                new Refusals(Key.SUBSCRIPTION_MEMORY, "the tenant has its share. Use fewer or shorter filters."),
                memory,
                memory / 4);

        long waiting = settings.get(Key.UNSENT).orElse(heap / 4);
        unsent = Quota.shared(
                new Refusals(Key.UNSENT, "too much is waiting for the tenant's readers. Retry."), waiting, waiting / 2);

        connections = fixed(settings, Key.CONNECTIONS, "the tenant has all its connections to this node. Close one.");
        pollingConnections = fixed(
                settings, Key.POLLING_CONNECTIONS, "the tenant has all its long-polling connections. Use WebSockets.");
        replays = fixed(settings, Key.REPLAYS, "the tenant has all its replays running. Wait for one to end.");
        publishRate = new Rate(
                new Refusals(Key.PUBLISH_RATE, "the tenant publishes too fast. Wait, and retry."),
                settings.get(Key.PUBLISH_RATE),
                System::nanoTime);
    }

    /** Those that are fair shares of a supply. */
    public List<Quota> shared() {
        return List.of(inFlight, sockets, subscriptionMemory, unsent);
    }

    public List<Refusals> refusals() {
        return Stream.concat(
                        Stream.concat(shared().stream(), Stream.of(connections, pollingConnections, replays))
                                .map(Quota::refusals),
                        Stream.of(publishRate.refusals()))
                .toList();
    }

    private static Quota fixed(Settings settings, Key<PerTenant> key, String advice) {
        return Quota.fixed(new Refusals(key, advice), settings.get(key));
    }
}
