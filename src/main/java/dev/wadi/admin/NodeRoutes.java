package dev.wadi.admin;

import dev.wadi.camel.files.FileState;
import dev.wadi.settings.Key;
import dev.wadi.settings.Settings;
import dev.wadi.web.Sessions;
import java.util.Comparator;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;
import org.apache.camel.Route;
import org.apache.camel.util.URISupport;
import org.jspecify.annotations.Nullable;

/** The admin API for what this node alone knows. */
public final class NodeRoutes extends AdminRoutes {
    private static final int MAX_TENANTS = 1000;

    record Tenant(String tenant, long connections) {}

    record Connections(long total, int tenantCount, List<Tenant> tenants) {}

    /** @param file null for Wadi's own routes */
    record RouteState(
            String id, String from, String status, @Nullable String file) {}

    record Routes(List<FileState> files, List<RouteState> routes) {}

    private final Settings settings;
    private final Metrics metrics;
    private final Sessions sessions;
    private final Supplier<List<FileState>> files;

    public NodeRoutes(Settings settings, Metrics metrics, Sessions sessions, Supplier<List<FileState>> files) {
        this.settings = settings;
        this.metrics = metrics;
        this.sessions = sessions;
        this.files = files;
    }

    @Override
    public void configure() {
        admin(
                "figures",
                "GET",
                "figures",
                request -> Figures.read(settings.node(), settings.get(Key.ENVIRONMENT), metrics.registry()));
        admin("connections", "GET", "connections", request -> connections());
        admin("routes", "GET", "routes", request -> routes());
    }

    private Connections connections() {
        Map<String, Long> counts = sessions.countByTenant();
        return new Connections(
                counts.values().stream().mapToLong(Long::longValue).sum(),
                counts.size(),
                counts.entrySet().stream()
                        .map(count -> new Tenant(count.getKey(), count.getValue()))
                        .sorted(Comparator.comparingLong(Tenant::connections)
                                .reversed()
                                .thenComparing(Tenant::tenant))
                        .limit(MAX_TENANTS)
                        .toList());
    }

    private Routes routes() {
        List<FileState> states = files.get();
        return new Routes(
                states,
                getContext().getRoutes().stream()
                        .map(route -> describe(route, states))
                        .sorted(Comparator.comparing(RouteState::id))
                        .toList());
    }

    /** A source's options are left out, because any of them may be a secret. */
    private RouteState describe(Route route, List<FileState> states) {
        return new RouteState(
                route.getId(),
                URISupport.sanitizeUri(route.getEndpoint().getEndpointBaseUri()),
                String.valueOf(getContext().getRouteController().getRouteStatus(route.getId())),
                states.stream()
                        .filter(state -> state.routes().contains(route.getId()))
                        .map(FileState::file)
                        .findFirst()
                        .orElse(null));
    }
}
