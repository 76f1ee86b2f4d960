package dev.wadi.chaos;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.chaos.History.Seen;
import dev.wadi.testing.Api;
import dev.wadi.testing.Programs;
import dev.wadi.testing.Subscriber;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Random;

/** A subscriber that resumes on either gateway behind the last message it saw. It records all, and drops no repeat. */
final class Follower implements Reader {
    enum Habit {
        /** Stays connected, and reads at once. */
        PROMPT,
        /** Reconnects every second or two, and so asks for the log's bounds in the midst of each fault. */
        RESTLESS,
        /** Stops reading, and stays away, for longer than a node keeps events in memory. */
        SLOW
    }

    private static final int LONGEST_REST_MILLIS = 40_000;
    private static final int KEEP_ALIVE_MILLIS = 5000;

    private final List<Seen> events = new ArrayList<>();
    private final List<List<Seen>> transients = new ArrayList<>();
    private final List<String> losses = new ArrayList<>();
    private final Site site;
    private final String name;
    private final String tenant;
    private final Protocol protocol;
    private final Habit habit;
    private final Random random;
    private final Pulse storedPulse;
    private final Pulse transientPulse;
    private String epoch;
    private long offset;
    private volatile boolean hurrying;
    private volatile boolean closed;

    Follower(Site site, String tenant, Protocol protocol, Habit habit, Pulses pulses, Random random) {
        this.site = site;
        this.name = (habit + " " + protocol).toLowerCase(Locale.ROOT);
        this.tenant = tenant;
        this.protocol = protocol;
        this.habit = habit;
        this.random = random;
        this.storedPulse = habit == Habit.PROMPT ? pulses.add(Pulse.Of.DELIVERY, name) : new Pulse();
        this.transientPulse = habit == Habit.PROMPT ? pulses.add(Pulse.Of.TRANSIENT, name) : new Pulse();
        Programs.background(name, this::run);
    }

    private void run() {
        while (!closed) {
            Api api = site.gateways.get(random.nextInt(2)).withToken(Events.token(tenant));
            try (Subscriber connection = protocol.open(api, epoch, offset)) {
                follow(connection);
            } catch (RuntimeException | AssertionError refusedOrBroken) {
                Clock.sleep(100);
                continue;
            }
            rest();
        }
    }

    private void follow(Subscriber connection) {
        List<Seen> fleeting = new ArrayList<>();
        synchronized (this) {
            transients.add(fleeting);
        }
        long leaveAt = habit == Habit.PROMPT ? Long.MAX_VALUE : Clock.millis() + random.nextInt(200, 3000);
        if (habit == Habit.SLOW && random.nextBoolean()) {
            connection.pause();
            leaveAt += rest();
            connection.resume();
        }
        long keptAlive = Clock.millis();
        while (!closed && (hurrying || Clock.millis() < leaveAt)) {
            String text = connection.poll(Duration.ofMillis(100));
            List<JsonNode> messages = text == null ? List.of() : protocol.unwrap(text);
            if (messages == null || (text == null && connection.isClosed())) {
                return;
            }
            messages.forEach(message -> take(message, fleeting));
            if (Clock.millis() - keptAlive > KEEP_ALIVE_MILLIS) {
                protocol.keepAlive(connection);
                keptAlive = Clock.millis();
            }
        }
    }

    private long rest() {
        long length = habit == Habit.SLOW ? random.nextInt(LONGEST_REST_MILLIS) : 0;
        for (long end = Clock.millis() + length; !hurrying && Clock.millis() < end; ) {
            Clock.sleep(100);
        }
        return length;
    }

    private synchronized void take(JsonNode message, List<Seen> fleeting) {
        String type = message.path("type").asText();
        if (!message.has("offset")) {
            fleeting.add(Events.read(message));
            transientPulse.beat();
            return;
        }
        epoch = message.path("epoch").asText();
        offset = message.path("offset").asLong();
        if (type.equals("wadi.gap") || type.equals("wadi.reset")) {
            losses.add(message.toString());
        } else if (!type.startsWith("wadi.")) {
            events.add(Events.read(message));
            storedPulse.beat();
        }
    }

    @Override
    public void hurry() {
        hurrying = true;
    }

    @Override
    public synchronized void addTo(History history) {
        history.subscriptions()
                .add(new History.Subscription(
                        name,
                        tenant,
                        List.copyOf(events),
                        transients.stream().map(List::copyOf).toList(),
                        List.copyOf(losses)));
    }

    @Override
    public void close() {
        closed = true;
    }
}
