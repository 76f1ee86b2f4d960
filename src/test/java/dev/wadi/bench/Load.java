package dev.wadi.bench;

import java.io.IOException;
import java.io.UncheckedIOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.IntConsumer;
import java.util.function.IntFunction;
import java.util.stream.Stream;
import org.HdrHistogram.Histogram;

/**
 * The load generator for every HTTP server: publishers and subscribers on the caller's thread. A round throws unless
 * every publish was accepted and every subscriber got exactly its events.
 */
final class Load implements AutoCloseable {
    static final int PATIENCE_MILLIS = 20_000;

    private static final int CONNECTIONS = 64;
    private static final int SOCKETS_AT_ONCE = 200;
    private static final int READS_BETWEEN_SENDS = 256;

    /** More than are ever under way. */
    private static final int TIMED_EVENTS = 1 << 20;

    private record Reader(MarkScanner.Source channel, MarkScanner scanner, Tally sent) {}

    private final Selector selector = Selector.open();
    private final ByteBuffer buffer = MarkScanner.newBuffer();
    private final long[] dueTimes = new long[TIMED_EVENTS];
    private final Histogram latency = Figures.newHistogram();
    private final Queue<Publisher> idle = new ArrayDeque<>();
    private final List<SocketChannel> sockets = new ArrayList<>();
    private final List<Reader> readers = new ArrayList<>();
    private final Consumer<SelectionKey> onReady = this::ready;
    private final IntConsumer onArrival = this::arrived;
    private final Server server;
    private final Requests requests;
    private final int connections;
    private final int patienceMillis;
    private List<Tally> audiences = List.of();
    private int[] members = {};

    private Pace pace;
    private long began;
    private long now;
    private long stop;
    private long sent;
    private long maxSent;
    private long owed;
    private long delivered;
    private long reads;
    private int group;

    Load(Server server, Requests requests) throws IOException {
        this(server, requests, PATIENCE_MILLIS);
    }

    /** @param patienceMillis how long a round may go without an answer or a delivery */
    Load(Server server, Requests requests, int patienceMillis) throws IOException {
        this.server = server;
        this.requests = requests;
        this.patienceMillis = patienceMillis;
        int events = requests.setup().atMost(Pace.UNANSWERED_EVENTS, Pace.UNANSWERED_BYTES);
        connections = Math.max(1, Math.min(CONNECTIONS, events / requests.events()));
        for (int i = 0; i < connections; i++) {
            idle.add(new Publisher(server.port(), selector, requests));
        }
    }

    Server server() {
        return server;
    }

    /** Opens sockets that join the audiences in turn. Group g's events are for audience g modulo their count. */
    void subscribe(int count, int audienceCount, IntFunction<Subscription> ofAudience) throws IOException {
        audiences = Stream.generate(Tally::new).limit(audienceCount).toList();
        members = new int[audienceCount];
        for (int i = 0; i < count; i++) {
            members[i % audienceCount]++;
        }
        open(count, i -> ofAudience.apply(i % audienceCount), i -> audiences.get(i % audienceCount));
    }

    /** Opens one WebSocket to Wadi for all the events of each tenant. */
    void subscribeEachTenant() throws IOException {
        Setup setup = requests.setup();
        subscribe(setup.tenants(), setup.tenants(), tenant -> Subscription.toWadi(setup.tenant(tenant), "from=end"));
    }

    /** Opens sockets that must get no event. */
    void addBystanders(int count, IntFunction<Subscription> subscription) throws IOException {
        Tally nothing = new Tally();
        open(count, subscription, i -> nothing);
    }

    private void open(int count, IntFunction<Subscription> subscription, IntFunction<Tally> expected)
            throws IOException {
        for (int first = 0; first < count; first += SOCKETS_AT_ONCE) {
            List<Subscription> wave = new ArrayList<>();
            int base = sockets.size();
            for (int i = first; i < Math.min(count, first + SOCKETS_AT_ONCE); i++) {
                wave.add(subscription.apply(i));
                sockets.add(Subscription.connect(server.port()));
                Subscription.send(
                        sockets.get(base + i - first), wave.get(i - first).request());
            }
            for (int i = 0; i < wave.size(); i++) {
                SocketChannel channel = sockets.get(base + i);
                wave.get(i).complete(channel);
                Reader reader = new Reader(
                        channel::read, new MarkScanner(requests.setup().size()), expected.apply(first + i));
                channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, reader);
                readers.add(reader);
            }
        }
    }

    /** Counts and times deliveries if there is an audience, and else the publishers' answers. */
    Figures round(Pace wanted, double seconds) throws IOException {
        pace = wanted;
        sent = owed = delivered = 0;
        maxSent = pace.events(requests.setup(), seconds);
        latency.reset();
        long storedBefore = server.stored();
        Meter.Reading start = server.meter().read();
        began = now = System.nanoTime();
        stop = pace.isSteady() ? Long.MAX_VALUE : began + (long) (seconds * 1e9);
        long progress = 0;
        long progressAt = began;
        while (hasMore() || idle.size() < connections || delivered < owed) {
            send();
            await();
            now = System.nanoTime();
            if (progress != sent + delivered) {
                progress = sent + delivered;
                progressAt = now;
            } else if (now - progressAt > patienceMillis * 1_000_000L) {
                throw new IOException("%d deliveries and %d answers are missing"
                        .formatted(Math.max(0, owed - delivered), connections - idle.size()));
            }
        }
        Figures figures = start.until(server.meter().read(), audiences.isEmpty() ? sent : delivered, latency);
        readers.forEach(reader -> reader.scanner().seen().requireSameAs(reader.sent()));
        server.requireStored(storedBefore, sent);
        return figures;
    }

    private boolean hasMore() {
        return now < stop && sent < maxSent;
    }

    private void send() throws IOException {
        while (!idle.isEmpty() && hasMore()) {
            long due = pace.isSteady() ? pace.due(began, sent) : System.nanoTime();
            if (pace.isSteady() ? due > now : isWindowFull()) {
                return;
            }
            int first = Template.takeNumbers(requests.events());
            for (int number = first; number < first + requests.events() && members.length > 0; number++) {
                dueTimes[number % TIMED_EVENTS] = due;
                audiences.get(group % members.length).add(number);
                owed += members[group % members.length];
            }
            idle.remove().send(first, group, due);
            sent += requests.events();
            group = (group + 1) % requests.groups();
        }
    }

    private boolean isWindowFull() {
        return members.length > 0 && owed - delivered >= (long) pace.window() * members[0];
    }

    /** A selector waits in whole milliseconds, which would show in the latency; spinning would rob the server. */
    private void await() throws IOException {
        long nanos = pace.isSteady() && hasMore() && !idle.isEmpty()
                ? pace.due(began, sent) - System.nanoTime()
                : 10_000_000;
        if (nanos >= 1_000_000) {
            selector.select(onReady, nanos / 1_000_000);
        } else if (selector.selectNow(onReady) == 0) {
            LockSupport.parkNanos(Math.min(nanos, 100_000));
        }
    }

    private void ready(SelectionKey key) {
        try {
            now = System.nanoTime();
            if (key.attachment() instanceof Reader reader) {
                reader.scanner().read(reader.channel(), buffer, onArrival);
            } else if (key.attachment() instanceof Publisher publisher && publisher.proceed()) {
                idle.add(publisher);
                if (members.length == 0) {
                    latency.recordValue(now - publisher.due());
                }
            }
            if (pace.isSteady() || ++reads % READS_BETWEEN_SENDS == 0) {
                send();
            }
        } catch (IOException e) {
            throw new UncheckedIOException(e.getMessage(), e);
        }
    }

    private void arrived(int number) {
        delivered++;
        if (pace.isSteady()) {
            latency.recordValue(Math.max(0, now - dueTimes[number % TIMED_EVENTS]));
        }
    }

    @Override
    public void close() throws IOException {
        List<SelectionKey> keys = List.copyOf(selector.keys());
        selector.close();
        for (SelectionKey key : keys) {
            key.channel().close();
        }
        for (SocketChannel socket : sockets) {
            socket.close();
        }
    }
}
