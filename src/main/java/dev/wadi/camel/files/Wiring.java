package dev.wadi.camel.files;

import static org.apache.camel.model.ProcessorDefinitionHelper.filterTypeInOutputs;

import java.io.IOException;
import java.net.URISyntaxException;
import java.util.Collection;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import org.apache.camel.CamelContext;
import org.apache.camel.model.ProcessDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.TemplatedRouteDefinition;
import org.apache.camel.model.ToDefinition;
import org.jspecify.annotations.Nullable;

/** The rules that hold between files. Camel checks none of them, and a file cut short often breaks only these. */
final class Wiring {
    private final CamelContext camel;
    private final Map<String, String> owners = new HashMap<>();
    private final Set<String> directs = new HashSet<>();
    private boolean templated;
    private boolean answers;

    private Wiring(CamelContext camel) {
        this.camel = camel;
    }

    /** Of two files that clash, the later is at fault. */
    static void check(CamelContext camel, Collection<RouteDefinition> builtIn, List<Outline> files) {
        Wiring wiring = new Wiring(camel);
        builtIn.forEach(route -> wiring.declare("Wadi itself", route));
        for (Outline outline : files) {
            String file = outline.file().name();
            outline.routes().forEach(route -> wiring.declare(file, route));
            for (TemplatedRouteDefinition route : outline.templated()) {
                wiring.claim(file, 0, route.getRouteId());
                wiring.templated = true;
            }
        }
        for (Outline outline : files) {
            outline.routes().forEach(route -> wiring.follow(outline.file().name(), route));
        }
    }

    /** The name in a {@code direct:} URI; null for any other. */
    static @Nullable String direct(String uri) {
        return uri.startsWith("direct:") ? uri.replaceAll("^direct:(//)?|\\?.*", "") : null;
    }

    private void declare(String file, RouteDefinition route) {
        if (route.getInput() == null) {
            throw new RouteFault(file, route.getLineNumber(), "The route has no 'from'.");
        }
        claim(file, route.getLineNumber(), route.getId());
        String direct = direct(endpoint(file, route.getInput().getLineNumber(), route.getEndpointUrl(), true));
        if (direct != null) {
            directs.add(direct);
        }
        answers |= filterTypeInOutputs(route.getOutputs(), ProcessDefinition.class).stream()
                .anyMatch(step -> "answer".equals(step.getRef()));
    }

    private void claim(String file, int line, @Nullable String id) {
        String owner = id == null ? null : owners.putIfAbsent(resolve(file, line, id), file);
        if (owner != null) {
            throw new RouteFault(file, line, "The route id '" + id + "' is already used by " + owner + ". Change one.");
        }
    }

    private void follow(String file, RouteDefinition route) {
        for (ToDefinition to : filterTypeInOutputs(route.getOutputs(), ToDefinition.class)) {
            String uri = to.getDisabled() == null ? endpoint(file, to.getLineNumber(), to.getEndpointUri(), false) : "";
            String direct = direct(uri);
            if (direct != null && !directs.contains(direct) && !templated && !uri.contains("failIfNoConsumers=false")) {
                throw new RouteFault(file, to.getLineNumber(), "No route starts from direct:" + direct + ".");
            }
        }
        for (ProcessDefinition step : filterTypeInOutputs(route.getOutputs(), ProcessDefinition.class)) {
            if ("decode".equals(step.getRef()) && !answers) {
                throw new RouteFault(
                        file, step.getLineNumber(), "The step 'decode' has no step 'answer' after it. Add one.");
            }
        }
    }

    private String endpoint(String file, int line, @Nullable String written, boolean source) {
        if (written == null) {
            throw new RouteFault(file, line, "The 'uri' is missing.");
        }
        String uri = resolve(file, line, written);
        try {
            EndpointOptions.check(camel, uri, source);
        } catch (IOException | URISyntaxException | IllegalArgumentException e) {
            throw RouteFault.of(file, line, e);
        }
        return uri;
    }

    private String resolve(String file, int line, String text) {
        try {
            return String.valueOf(camel.resolvePropertyPlaceholders(text));
        } catch (IllegalArgumentException e) {
            throw RouteFault.of(file, line, e);
        }
    }
}
