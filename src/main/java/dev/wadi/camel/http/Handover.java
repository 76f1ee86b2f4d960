package dev.wadi.camel.http;

import static org.apache.camel.model.ProcessorDefinitionHelper.filterTypeInOutputs;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.locks.LockSupport;
import org.apache.camel.CamelContext;
import org.apache.camel.Route;
import org.apache.camel.component.platform.http.spi.PlatformHttpConsumerAware;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.ToDefinition;
import org.jspecify.annotations.Nullable;

/**
 * Keeps requests out of routes while those are replaced. A request that arrives meanwhile waits, on no thread, and then
 * goes to whichever route has its path. Routes that the change does not reach go on answering.
 */
public final class Handover implements AutoCloseable {
    /** A request that is still in a route after this, and after Camel's own wait, gets 503. */
    private static final Duration DRAIN_LIMIT = Duration.ofSeconds(10);

    private final Set<Entrance> held = new HashSet<>();
    private final CamelContext camel;

    public Handover(CamelContext camel) {
        this.camel = camel;
    }

    public boolean servesHttp(RouteDefinition route) {
        return entrance(route) != null;
    }

    /** Returns once no request is in these routes, or in one that calls them. */
    public void hold(Collection<RouteDefinition> leaving) {
        for (RouteDefinition route : withCallers(leaving)) {
            Entrance entrance = entrance(route);
            if (entrance != null && held.add(entrance)) {
                entrance.hold();
            }
        }
        long deadline = System.nanoTime() + DRAIN_LIMIT.toNanos();
        while (held.stream().anyMatch(Entrance::isBusy) && deadline - System.nanoTime() > 0) {
            LockSupport.parkNanos(Duration.ofMillis(1).toNanos());
        }
    }

    @Override
    public void close() {
        held.forEach(Entrance::release);
    }

    private List<RouteDefinition> withCallers(Collection<RouteDefinition> routes) {
        List<RouteDefinition> reached = new ArrayList<>(routes);
        for (int i = 0; i < reached.size(); i++) {
            String source = address(reached.get(i).getEndpointUrl());
            for (RouteDefinition caller : ((ModelCamelContext) camel).getRouteDefinitions()) {
                if (!reached.contains(caller)
                        && filterTypeInOutputs(caller.getOutputs(), ToDefinition.class).stream()
                                .anyMatch(to -> address(to.getEndpointUri()).equals(source))) {
                    reached.add(caller);
                }
            }
        }
        return reached;
    }

    private static String address(String uri) {
        return uri.replaceAll("(?<=:)//|\\?.*", "");
    }

    private @Nullable Entrance entrance(RouteDefinition definition) {
        Route route = camel.getRoute(definition.getId());
        return route != null
                        && route.getConsumer() instanceof PlatformHttpConsumerAware outer
                        && outer.getPlatformHttpConsumer() instanceof HttpConsumer consumer
                ? consumer.entrance
                : null;
    }
}
