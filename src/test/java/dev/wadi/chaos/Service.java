package dev.wadi.chaos;

import dev.wadi.chaos.History.Seen;
import dev.wadi.client.EventHandler;
import dev.wadi.client.Interest;
import dev.wadi.client.PubSubSubscriber;
import dev.wadi.client.Received;
import dev.wadi.consume.Loss;
import dev.wadi.testing.Programs;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;

/**
 * A subscriber on the Java client, which reconnects by itself. Its handler never fails, so the direct path has no excuse
 * for a dead letter, nor the gateway path for a repeat.
 */
final class Service implements Reader, EventHandler {
    private final List<Seen> events = new ArrayList<>();
    private final List<Seen> transients = new ArrayList<>();
    private final List<String> losses = new ArrayList<>();
    private final boolean direct;
    private final String name;
    private final String tenant;
    private final Pulse pulse;
    private final PubSubSubscriber subscriber;

    Service(Site site, String tenant, boolean direct, Pulses pulses) {
        this.direct = direct;
        this.name = direct ? "direct client" : "gateway client";
        this.tenant = tenant;
        // The gateway path knows one gateway, and has to wait while that one is down.
        this.pulse = direct ? pulses.add(Pulse.Of.CONSUMERS, name) : new Pulse();
        this.subscriber =
                Programs.unchecked(() -> PubSubSubscriber.connect(site.client(direct ? "nats" : "gateway", tenant)));
        subscriber.subscribe(Interest.in().forTenant(tenant).fromBeginning(), this);
    }

    @Override
    public synchronized void handle(Received received) {
        Seen event = Events.read(received.offset(), received.event().tenant(), Events.parse(received.bytes()));
        (event.offset() == 0 ? transients : events).add(event);
        pulse.beat();
    }

    @Override
    public synchronized void missed(Loss loss) {
        losses.add(loss.message());
    }

    @Override
    public synchronized void addTo(History history) {
        if (direct) {
            history.consumers()
                    .add(new History.Consumer(name, tenant, List.copyOf(events), Set.of(), List.copyOf(losses)));
        } else {
            history.subscriptions()
                    .add(new History.Subscription(
                            name, tenant, List.copyOf(events), List.of(List.copyOf(transients)), List.copyOf(losses)));
        }
    }

    @Override
    public void close() {
        subscriber.close();
    }
}
