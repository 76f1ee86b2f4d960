package dev.wadi.camel.files;

import dev.wadi.camel.http.Handover;
import java.io.IOException;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import org.apache.camel.CamelContext;
import org.jspecify.annotations.Nullable;

/**
 * Brings a Camel context in step with a set of route files. Files that change together take effect together, so a route
 * can move between them. A file at fault keeps its last good version, and holds back no other.
 */
public final class RouteFiles {
    private final Map<String, RouteFile> lastGood = new HashMap<>();
    private final CamelContext camel;
    private final RunningRoutes running;
    private volatile List<FileState> states = List.of();
    private boolean startFailed;

    /** Routes that the context already has are Wadi's own, and no file can replace them. */
    public RouteFiles(CamelContext camel) {
        this.camel = camel;
        this.running = new RunningRoutes(camel);
    }

    /** By file name. For any thread. */
    public List<FileState> states() {
        return states;
    }

    /** Loads a folder, with further files as if they were copied into it. */
    public List<FileState> load(Path folder, List<Path> more) throws IOException {
        Map<String, RouteFile> files = RouteFile.readAll(folder);
        more.stream().map(RouteFile::read).forEach(file -> files.put(file.name(), file));
        apply(files);
        return states;
    }

    /** All or nothing, and no route starts beside a file that is plainly broken. */
    void start(Map<String, RouteFile> files) throws IOException {
        try (Handover handover = new Handover(camel)) {
            running.install(running.check(files.values()), handover);
        } catch (RouteFault e) {
            throw new IOException(e.getMessage(), e);
        }
        record(files, Map.of());
    }

    /** Whether the last change had a fault that may pass by itself, as when a server is down. */
    boolean startFailed() {
        return startFailed;
    }

    void apply(Map<String, RouteFile> wanted) {
        Map<String, RouteFile> before = running.files();
        Map<String, RouteFile> plan = new TreeMap<>(wanted);
        Map<String, String> errors = new HashMap<>();
        startFailed = false;
        try (Handover handover = new Handover(camel)) {
            for (RouteFault fault = attempt(plan, handover); fault != null; fault = attempt(plan, handover)) {
                retreat(fault, plan, before, errors);
            }
        }
        record(wanted, errors);
    }

    private @Nullable RouteFault attempt(Map<String, RouteFile> plan, Handover handover) {
        List<Outline> checked = null;
        try {
            checked = running.check(plan.values());
            running.install(checked, handover);
            return null;
        } catch (RouteFault fault) {
            startFailed |= checked != null && !fault.isInDefinition();
            return fault;
        }
    }

    /** Each file steps back at most twice, from its new content to its last good one to nothing, so attempts end. */
    private void retreat(
            RouteFault fault, Map<String, RouteFile> plan, Map<String, RouteFile> before, Map<String, String> errors) {
        String file = fault.file();
        List<String> changes = new ArrayList<>(union(plan.keySet(), before.keySet()));
        changes.removeIf(name -> errors.containsKey(name) || Objects.equals(plan.get(name), before.get(name)));
        if (Objects.equals(plan.get(file), before.get(file)) && !changes.isEmpty()) {
            // The file ran as it is, so a change to another has broken it.
            for (String name : changes) {
                errors.put(name, name + ": This change would break " + fault.getMessage());
                plan.compute(name, (key, changed) -> lastGood.get(name));
            }
        } else {
            errors.putIfAbsent(file, fault.getMessage());
            for (String name : changes) {
                if (!name.equals(file) && movesRoute(name, plan.get(name), plan.get(file))) {
                    errors.put(name, name + ": A route moves from here to " + fault.getMessage());
                    plan.compute(name, (key, changed) -> lastGood.get(name));
                }
            }
            plan.compute(file, (key, failed) -> Objects.equals(failed, lastGood.get(file)) ? null : lastGood.get(file));
        }
    }

    /** Taking only the first half of such a move would leave the route nowhere. */
    private boolean movesRoute(String name, @Nullable RouteFile from, @Nullable RouteFile to) {
        return states.stream()
                .filter(state -> state.file().equals(name))
                .flatMap(state -> state.routes().stream())
                .anyMatch(id -> to != null && to.seemsToDeclare(id) && (from == null || !from.seemsToDeclare(id)));
    }

    private void record(Map<String, RouteFile> wanted, Map<String, String> errors) {
        lastGood.keySet().retainAll(wanted.keySet());
        lastGood.putAll(running.files());
        states = union(wanted.keySet(), lastGood.keySet()).stream()
                .map(file -> new FileState(file, running.routeIds(file), errors.get(file)))
                .toList();
    }

    private static Set<String> union(Set<String> some, Set<String> others) {
        Set<String> all = new TreeSet<>(some);
        all.addAll(others);
        return all;
    }
}
