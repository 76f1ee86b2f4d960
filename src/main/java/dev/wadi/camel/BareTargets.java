package dev.wadi.camel;

import static org.apache.camel.model.ProcessorDefinitionHelper.filterTypeInOutputs;

import java.util.Set;
import org.apache.camel.model.ModelLifecycleStrategySupport;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.ToDefinition;

/** Lets a route say {@code to: "eventlog:"}. Wadi's targets need no name, but Camel refuses a URI that ends in its colon. */
public final class BareTargets extends ModelLifecycleStrategySupport {
    private static final Set<String> BARE = Set.of("eventlog:", "subscribers:", "transient:");

    @Override
    public void onAddRouteDefinition(RouteDefinition route) {
        for (ToDefinition to : filterTypeInOutputs(route.getOutputs(), ToDefinition.class)) {
            if (to.getUri() != null && BARE.contains(to.getUri())) {
                to.setUri(to.getUri() + "default");
            }
        }
    }
}
