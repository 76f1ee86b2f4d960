package dev.wadi.admin;

import dev.wadi.bus.Relay;
import dev.wadi.camel.MainFlows;
import dev.wadi.camel.files.FileState;
import dev.wadi.event.Rejection;
import dev.wadi.log.EventReader;
import dev.wadi.log.EventWriter;
import dev.wadi.quota.Brake;
import dev.wadi.quota.Quota;
import dev.wadi.quota.Quotas;
import dev.wadi.quota.Refusals;
import dev.wadi.subscribe.DeliveryStats;
import dev.wadi.web.Lobby;
import dev.wadi.web.Problems;
import dev.wadi.web.Sessions;
import io.micrometer.core.instrument.Counter;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MultiGauge;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.Timer;
import io.micrometer.core.instrument.binder.jvm.JvmMemoryMetrics;
import io.micrometer.core.instrument.binder.jvm.JvmThreadMetrics;
import io.micrometer.core.instrument.binder.system.FileDescriptorMetrics;
import io.micrometer.core.instrument.binder.system.ProcessorMetrics;
import io.micrometer.core.instrument.binder.system.UptimeMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.netty.util.internal.PlatformDependent;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.LongAdder;
import java.util.function.Consumer;
import java.util.function.Supplier;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.NamedNode;
import org.apache.camel.component.micrometer.MicrometerConstants;
import org.apache.camel.component.micrometer.routepolicy.MicrometerRoutePolicyFactory;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.spi.RoutePolicy;
import org.jspecify.annotations.Nullable;

/** A node's meters, each registered once. No label holds a tenant, so their number is bounded. */
public final class Metrics {
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    public Metrics() {
        Stream.of(
                        new JvmMemoryMetrics(),
                        new JvmThreadMetrics(),
                        new FileDescriptorMetrics(),
                        new ProcessorMetrics(),
                        new UptimeMetrics())
                .forEach(binder -> binder.bindTo(registry));
        gauge(
                "wadi.network.buffer.bytes",
                "Memory outside the heap for sockets, which jvm_buffer_* does not count",
                PlatformDependent::usedDirectMemory);
    }

    public MeterRegistry registry() {
        return registry;
    }

    String scrape() {
        return registry.scrape();
    }

    /** Camel's own meters, for all routes but the log's consumers and the flows of every event, which have cheaper ones. */
    public void watch(CamelContext camel) {
        camel.getRegistry().bind(MicrometerConstants.METRICS_REGISTRY_NAME, registry);
        MicrometerRoutePolicyFactory policies = new MicrometerRoutePolicyFactory() {
            @Override
            public @Nullable RoutePolicy createRoutePolicy(CamelContext context, String routeId, NamedNode route) {
                return MainFlows.includes(routeId)
                                || (route instanceof RouteDefinition definition
                                        && definition.getEndpointUrl().startsWith("eventlog:"))
                        ? null
                        : super.createRoutePolicy(context, routeId, route);
            }
        };
        policies.setMeterRegistry(registry);
        policies.setCamelContext(camel);
        camel.addRoutePolicyFactory(policies);
    }

    public EventWriter watch(EventWriter writer) {
        Counter stored = published("stored");
        Counter duplicate = published("duplicate");
        Counter conflict = published("conflict");
        Counter failed = published("failed");
        Timer latency = Timer.builder("wadi.append")
                .description("Time until the log has acknowledged a request's events")
                .serviceLevelObjectives(LongStream.of(1, 2, 5, 10, 25, 100, 500, 2500, 10_000)
                        .mapToObj(Duration::ofMillis)
                        .toArray(Duration[]::new))
                .register(registry);
        return events -> {
            long start = System.nanoTime();
            return writer.append(events).whenComplete((receipts, failure) -> {
                if (failure != null) {
                    Rejection why = Rejection.in(failure);
                    boolean lost = why != null && why.reason() == Rejection.Reason.CONFLICT;
                    (lost ? conflict : failed).increment(events.size());
                } else if (!receipts.isEmpty()) {
                    receipts.forEach(receipt -> (receipt.duplicate() ? duplicate : stored).increment());
                    latency.record(System.nanoTime() - start, TimeUnit.NANOSECONDS);
                }
            });
        };
    }

    public void watch(EventReader reader) {
        FunctionCounter.builder("wadi.unreadable", reader, EventReader::unreadable)
                .description("Messages in the log that were skipped because they are not events")
                .register(registry);
    }

    public void watch(DeliveryStats stats, Sessions sessions) {
        gauge("wadi.connections", "Open subscriber connections", sessions::size);
        gauge("wadi.subscriptions", "Open subscriptions", stats.subscriptions::sum);
        gauge("wadi.feed.lag", "Offsets that this node's feed is behind the log", stats::lag);
        count("wadi.delivered", "Events sent, once for each subscription", stats.delivered);
        count("wadi.fell.behind", "Times that a slow subscription went back to history", stats.fellBehind);
        count("wadi.gaps", "Gap notices sent", stats.gaps);
        count("wadi.resets", "Reset notices sent", stats.resets);
        count("wadi.history.pages", "Pages that subscriptions read from the log", stats.pages);
        count(
                "wadi.feed.filled",
                "Events read from the log because the deliver route did not hand them over",
                stats.filled);
        count("wadi.transient.dropped", "Transient events that a slow subscriber did not get", stats.transientDropped);
    }

    public void watch(Relay relay) {
        Relay.Stats stats = relay.stats();
        gauge(
                "wadi.bus.up",
                "1 while the bus for transient events is connected",
                () -> relay.state().up() ? 1 : 0);
        count("wadi.bus.sent", "Transient events of this node that the bus carried", stats.sent);
        count("wadi.bus.failed", "Transient events of this node that the bus did not confirm", stats.failed);
        count("wadi.bus.received", "Transient events from elsewhere", stats.received);
        count("wadi.bus.unreadable", "Messages on the bus that were skipped as not events", stats.unreadable);
        count("wadi.bus.overflowed", "Transient events that a route was too far behind to get", stats.overflowed);
    }

    public void watch(Problems problems) {
        for (Rejection.Reason reason : Rejection.Reason.values()) {
            count(
                    "wadi.refused",
                    "Requests answered with a problem",
                    problems.count(reason),
                    "status",
                    "" + reason.status());
        }
    }

    public void watch(Quotas quotas) {
        for (Refusals refusals : quotas.refusals()) {
            count(
                    "wadi.quota.refused",
                    "Refusals, and readers that were cut off, by the quota's setting",
                    refusals.count(),
                    "quota",
                    refusals.setting().toString());
        }
        for (Quota quota : quotas.shared()) {
            Gauge.builder("wadi.share.used", quota.shares()::used)
                    .description("What all tenants hold of a shared supply, in its setting's unit")
                    .tag("quota", quota.refusals().setting().toString())
                    .register(registry);
        }
    }

    public void watch(Brake brake) {
        count(
                "wadi.answers.delayed",
                "Publishes that were answered late because the feed was far behind",
                brake.delayed);
    }

    public void watch(Lobby.Rules lobbies) {
        count("wadi.sockets.cut", "Sockets that were closed for sending too slowly, or to make room", lobbies.cut());
    }

    /** Takes the files' states after each change. */
    public Consumer<List<FileState>> routeFiles() {
        MultiGauge broken = MultiGauge.builder("wadi.route.file.broken")
                .description("1 if a route file's present content is not what runs")
                .register(registry);
        return states -> broken.register(
                states.stream()
                        .<MultiGauge.Row<?>>map(state ->
                                MultiGauge.Row.of(Tags.of("file", state.file()), state.error() == null ? 0 : 1))
                        .toList(),
                true);
    }

    private Counter published(String outcome) {
        return Counter.builder("wadi.published")
                .description("Events given to the log")
                .tag("outcome", outcome)
                .register(registry);
    }

    private void gauge(String name, String description, Supplier<Number> value) {
        Gauge.builder(name, value).description(description).register(registry);
    }

    void count(String name, String description, LongAdder value, String... tags) {
        FunctionCounter.builder(name, value, LongAdder::sum)
                .description(description)
                .tags(tags)
                .register(registry);
    }
}
