package dev.wadi.admin;

import static java.util.Objects.requireNonNull;

import dev.wadi.bus.Bus;
import dev.wadi.bus.Relay;
import dev.wadi.log.EventLog;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.camel.CamelContext;
import org.apache.camel.health.HealthCheckRegistry;
import org.apache.camel.health.HealthCheckResultBuilder;
import org.apache.camel.impl.health.AbstractHealthCheck;

/** A Camel health check that bears on readiness alone: a restart would not mend what it finds. */
public final class Readiness extends AbstractHealthCheck {
    private final Supplier<EventLog.Health> probe;

    public Readiness(String id, Supplier<EventLog.Health> probe) {
        super("wadi", id);
        this.probe = probe;
    }

    /** Always ready, because stored events need no bus. The message tells its state. */
    public static Readiness ofBus(Relay relay) {
        return new Readiness("transient-bus", () -> {
            Bus.State state = relay.state();
            return new EventLog.Health(
                    true, state.up() ? state.message() : "Down, so transient events are refused. " + state.message());
        });
    }

    public void addTo(CamelContext camel) {
        requireNonNull(HealthCheckRegistry.get(camel)).register(this);
    }

    @Override
    public boolean isLiveness() {
        return false;
    }

    @Override
    protected void doCall(HealthCheckResultBuilder result, Map<String, Object> options) {
        EventLog.Health health = probe.get();
        result.message(health.message()).state(health.ready() ? State.UP : State.DOWN);
    }
}
