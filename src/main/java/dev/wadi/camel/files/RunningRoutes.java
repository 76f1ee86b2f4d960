package dev.wadi.camel.files;

import static java.util.Objects.requireNonNull;

import dev.wadi.camel.http.Handover;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.TreeMap;
import org.apache.camel.CamelContext;
import org.apache.camel.ErrorHandlerFactory;
import org.apache.camel.builder.RouteConfigurationBuilder;
import org.apache.camel.model.Model;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.TemplatedRouteDefinition;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Puts files into a Camel context and takes them out again. In a context that has not started, routes are built and
 * never run. For one thread at a time.
 */
final class RunningRoutes {
    private static final Logger LOG = LoggerFactory.getLogger(RunningRoutes.class);

    /** A route that others call starts before them and stops after them. */
    private static final Comparator<RouteDefinition> START_ORDER = Comparator.comparing(
                    (RouteDefinition route) -> Wiring.direct(route.getEndpointUrl()) == null)
            .thenComparing(RouteDefinition::getStartupOrder, Comparator.nullsLast(Comparator.naturalOrder()));

    /** All that a file has put into the context so far. */
    private static final class Installed {
        final List<RouteDefinition> routes = new ArrayList<>();
        final Outline outline;
        final RouteConfigurationBuilder builder;
        boolean complete;

        Installed(Outline outline, RouteConfigurationBuilder builder) {
            this.outline = outline;
            this.builder = builder;
        }
    }

    private interface Action {
        void run() throws Exception;
    }

    private final Map<String, Installed> installed = new TreeMap<>();
    private final Map<RouteFile, Outline> outlines = new HashMap<>();
    private final StepTracker tracker = new StepTracker();
    private final CamelContext camel;
    private final Model model;
    private final List<RouteDefinition> builtIn;

    RunningRoutes(CamelContext camel) {
        this.camel = camel;
        this.model = requireNonNull(camel.getCamelContextExtension().getContextPlugin(Model.class));
        this.builtIn = List.copyOf(model.getRouteDefinitions());
        camel.getCamelContextExtension().setStartupStepRecorder(tracker);
    }

    /** The files whose routes all run. */
    Map<String, RouteFile> files() {
        Map<String, RouteFile> files = new TreeMap<>();
        installed.values().stream()
                .filter(entry -> entry.complete)
                .forEach(entry -> files.put(entry.outline.file().name(), entry.outline.file()));
        return files;
    }

    List<String> routeIds(String file) {
        Installed entry = installed.get(file);
        return entry == null
                ? List.of()
                : entry.routes.stream().map(RouteDefinition::getId).sorted().toList();
    }

    /**
     * Finds what can be found without touching a route.
     *
     * @throws RouteFault for the first file at fault; of two that clash, for the one that does not run yet
     */
    List<Outline> check(Collection<RouteFile> files) {
        outlines.keySet().retainAll(files);
        Collection<RouteFile> running = files().values();
        List<Outline> wanted = files.stream()
                .sorted(Comparator.comparing(file -> !running.contains(file)))
                .map(file -> outlines.computeIfAbsent(file, Outline::of))
                .toList();
        Wiring.check(camel, builtIn, wanted);
        return wanted;
    }

    /**
     * Runs exactly these files.
     *
     * @throws RouteFault if one does not start, which leaves the rest to the next call
     */
    void install(List<Outline> wanted, Handover handover) {
        List<RouteFile> files = wanted.stream().map(Outline::file).toList();
        List<Installed> leaving = installed.values().stream()
                .filter(entry -> !entry.complete || !files.contains(entry.outline.file()))
                .toList();
        boolean sharedChange = leaving.stream().anyMatch(entry -> entry.outline.shared())
                || missing(wanted).stream().anyMatch(Outline::shared);
        remove(sharedChange ? List.copyOf(installed.values()) : leaving, handover);
        add(missing(wanted));
    }

    private List<Outline> missing(List<Outline> wanted) {
        Collection<RouteFile> running = files().values();
        return wanted.stream().filter(one -> !running.contains(one.file())).toList();
    }

    /** Sources that may take long to stop go first, so that no request waits for them. */
    private void remove(List<Installed> leaving, Handover handover) {
        List<RouteDefinition> routes = new ArrayList<>();
        leaving.forEach(entry -> routes.addAll(entry.routes));
        routes.sort(START_ORDER.reversed());
        List<RouteDefinition> serving = routes.stream()
                .filter(route -> Wiring.direct(route.getEndpointUrl()) != null || handover.servesHttp(route))
                .toList();
        routes.stream().filter(route -> !serving.contains(route)).forEach(this::remove);
        handover.hold(serving);
        serving.forEach(this::remove);
        for (Installed entry : leaving) {
            model.getRouteConfigurationDefinitions()
                    .removeAll(entry.builder.getRouteConfigurationCollection().getRouteConfigurations());
            model.getRouteTemplateDefinitions()
                    .removeAll(entry.builder.getRouteTemplateCollection().getRouteTemplates());
            model.getRestDefinitions()
                    .removeAll(entry.builder.getRestCollection().getRests());
            installed.remove(entry.outline.file().name());
        }
    }

    private void remove(RouteDefinition route) {
        try {
            model.removeRouteDefinition(route);
        } catch (Exception e) {
            LOG.warn("The route {} did not stop cleanly: {}", route.getId(), e.toString());
        }
    }

    /** Phase by phase across the files, since one may use the configurations, beans and templates of a later one. */
    private void add(List<Outline> arriving) {
        List<Installed> entries = new ArrayList<>();
        for (Outline outline : arriving) {
            blame(outline, () -> {
                Installed entry = new Installed(outline, new YamlReader(camel, outline.file(), Set.of()).read());
                installed.put(outline.file().name(), entry);
                entries.add(entry);
                entry.builder.addRouteConfigurationsToCamelContext(camel);
            });
        }
        Map<RouteDefinition, Installed> owners = new LinkedHashMap<>();
        for (Installed entry : entries) {
            blame(entry.outline, () -> prepare(entry.builder));
            List<RouteDefinition> routes = entry.builder.getRouteCollection().getRoutes();
            for (RouteDefinition route : routes) {
                if (!route.hasCustomIdAssigned()) {
                    route.setId(entry.outline.file().name() + "-" + (routes.indexOf(route) + 1));
                }
                owners.put(route, entry);
            }
        }
        owners.entrySet().stream()
                .sorted(Map.Entry.comparingByKey(START_ORDER))
                .forEach(owned -> start(owned.getValue(), owned.getKey()));
        for (Installed entry : entries) {
            entry.builder.getTemplatedRouteCollection().getTemplatedRoutes().forEach(route -> start(entry, route));
        }
        entries.forEach(entry -> entry.complete = true);
    }

    private void start(Installed entry, RouteDefinition route) {
        try {
            track(entry, () -> model.addRouteDefinition(route));
        } catch (Exception | LinkageError e) {
            throw RouteFault.of(entry.outline.file().name(), tracker.failedLine(route), e);
        }
    }

    private void start(Installed entry, TemplatedRouteDefinition route) {
        blame(entry.outline, () -> track(entry, () -> model.addRouteFromTemplatedRoute(route)));
    }

    /** Even a route that fails to start is in the model, and must be taken out again. */
    private void track(Installed entry, Action addition) throws Exception {
        List<RouteDefinition> before = List.copyOf(model.getRouteDefinitions());
        List<RouteDefinition> added = new ArrayList<>();
        try {
            addition.run();
        } finally {
            added.addAll(model.getRouteDefinitions());
            added.removeAll(before);
            entry.routes.addAll(added);
        }
        if (!camel.isStarted()) {
            Rehearsal.build(camel, entry.outline.file().name(), added);
        }
    }

    /** Camel would let a file's errorHandler stay on, for every route that is loaded after it. */
    @SuppressWarnings("NullAway") // Camel starts with null here, although its setter is not marked as taking that.
    private void prepare(RouteConfigurationBuilder builder) throws Exception {
        ErrorHandlerFactory standard = camel.getCamelContextExtension().getErrorHandlerFactory();
        try {
            builder.prepareModel(camel);
        } finally {
            camel.getCamelContextExtension().setErrorHandlerFactory(standard);
        }
    }

    private static void blame(Outline outline, Action action) {
        try {
            action.run();
        } catch (Exception | LinkageError e) {
            throw RouteFault.of(outline.file().name(), 0, e);
        }
    }
}
