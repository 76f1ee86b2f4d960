package dev.wadi.chaos;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.chaos.History.Seen;
import dev.wadi.client.Identity;
import dev.wadi.client.PubSubClient;
import dev.wadi.client.Published;
import dev.wadi.event.Event;
import dev.wadi.event.Rejection;
import dev.wadi.testing.Api;
import dev.wadi.testing.Programs;
import java.util.ArrayList;
import java.util.List;
import java.util.Queue;
import java.util.Random;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.atomic.AtomicLong;
import java.util.stream.Collectors;

/**
 * For each tenant: single events and batches over REST, batches straight to NATS, and transient events. Each publisher
 * repeats a request unchanged until it is acknowledged.
 */
final class Publishers implements AutoCloseable {
    private static final int SINGLE_MILLIS = 100;
    private static final int BATCH_MILLIS = 1000;
    private static final int BATCHERS_PER_TENANT = 24;
    private static final long IDS_PER_PUBLISHER = 1_000_000_000;

    /** One try. Gives the offsets, or null for an outcome that is unknown. */
    private interface Path {
        List<Long> send(String tenant, List<Event> events, Random random);
    }

    private final Queue<List<Seen>> acknowledged = new ConcurrentLinkedQueue<>();
    private final AtomicLong count = new AtomicLong();
    private final AtomicLong retries = new AtomicLong();
    private final List<Thread> threads = new ArrayList<>();
    private final Site site;
    private final Pulses pulses;
    private final Report report;
    private final PubSubClient direct;
    private volatile int meanBatch = 2;
    private volatile boolean stopping;

    Publishers(Site site, Pulses pulses, Random seeds, Report report) {
        this.report = report;
        this.site = site;
        this.pulses = pulses;
        this.direct = Programs.unchecked(() -> PubSubClient.connect(site.client("nats", "nobody")));
        for (String tenant : Events.TENANTS) {
            start(tenant, 0, false, this::overRest, seeds);
            for (int i = 1; i <= BATCHERS_PER_TENANT; i++) {
                start(tenant, i, true, i % 3 == 1 ? this::straightToNats : this::overRest, seeds);
            }
            Random random = new Random(seeds.nextLong());
            threads.add(Programs.background("transient " + tenant, () -> sendTransients(tenant, random)));
        }
    }

    /** Sizes the batches for about so many events a second. */
    void pace(long rate) {
        long batches = 2000L * Events.TENANTS.size() * BATCHERS_PER_TENANT / BATCH_MILLIS;
        meanBatch = (int) Math.max(2, Math.min(500, rate / batches));
    }

    long count() {
        return count.get();
    }

    long retries() {
        return retries.get();
    }

    List<List<Seen>> acknowledged() {
        return List.copyOf(acknowledged);
    }

    private void start(String tenant, int number, boolean batches, Path path, Random seeds) {
        Random random = new Random(seeds.nextLong());
        String name = tenant + " " + number;
        Pulse pulse = pulses.add(Pulse.Of.PUBLISHING, name);
        threads.add(Programs.background("publisher " + name, () -> {
            for (long id = number * IDS_PER_PUBLISHER; !stopping; ) {
                long next = Clock.millis() + random.nextInt(batches ? BATCH_MILLIS : SINGLE_MILLIS);
                int size = batches ? random.nextInt(2, 2 * meanBatch) : 1;
                publish(tenant, id, size, path, random);
                id += size;
                pulse.beat();
                Clock.sleep(next - Clock.millis());
            }
        }));
    }

    private void publish(String tenant, long firstId, int size, Path path, Random random) {
        List<Event> events = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            events.add(Events.make(tenant, firstId + i).build());
        }
        List<Long> offsets;
        while ((offsets = path.send(tenant, events, random)) == null) {
            retries.incrementAndGet();
            Clock.sleep(100);
        }
        List<Seen> request = new ArrayList<>();
        for (int i = 0; i < size; i++) {
            request.add(new Seen(offsets.get(i), tenant, firstId + i));
        }
        acknowledged.add(request);
        count.addAndGet(size);
    }

    private List<Long> overRest(String tenant, List<Event> events, Random random) {
        JsonNode answer = post(tenant, events, random);
        return answer == null ? null : Api.offsets(answer.isArray() ? answer : List.of(answer));
    }

    /** To either gateway, as through a load balancer. */
    private JsonNode post(String tenant, List<Event> events, Random random) {
        String body =
                events.stream().map(event -> new String(event.toJson(), UTF_8)).collect(Collectors.joining(","));
        Api api = site.gateways.get(random.nextInt(2)).withToken(Events.token(tenant));
        Api.Reply reply;
        try {
            reply = events.size() == 1
                    ? api.publish(body, "Content-Type", "application/cloudevents+json")
                    : api.publish("[" + body + "]", "Content-Type", "application/cloudevents-batch+json");
        } catch (CompletionException noAnswer) {
            return null;
        }
        if (reply.status() == 503 || reply.status() == 429) {
            return null;
        }
        if (reply.status() / 100 != 2) {
            report.fail("A publish was answered " + reply.status() + ": " + reply.body());
            return null;
        }
        return reply.json();
    }

    private List<Long> straightToNats(String tenant, List<Event> events, Random random) {
        try {
            return direct.publish(Identity.of(tenant, null, null), events).stream()
                    .map(Published::offset)
                    .toList();
        } catch (Rejection e) {
            if (e.reason().retryable()) {
                return null;
            }
            throw e;
        }
    }

    /** Never retried, so a repeat can only be Wadi's. */
    private void sendTransients(String tenant, Random random) {
        for (long id = 0; !stopping; id++) {
            post(tenant, List.of(Events.make(tenant, id).asTransient().build()), random);
            Clock.sleep(100);
        }
    }

    /** Lets each finish its request. */
    @Override
    public void close() {
        stopping = true;
        Programs.eventually()
                .alias("every publisher is answered")
                .until(() -> threads.stream().noneMatch(Thread::isAlive));
        direct.close();
    }
}
