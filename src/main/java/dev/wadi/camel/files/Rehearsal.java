package dev.wadi.camel.files;

import static org.apache.camel.model.ProcessorDefinitionHelper.filterTypeInOutputs;

import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.model.ModelCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.ToDefinition;

/** Builds routes with their consumers and producers in a context that has not started, so that none of them connects. */
final class Rehearsal {
    private Rehearsal() {}

    static void build(CamelContext camel, String file, List<RouteDefinition> routes) throws Exception {
        ((ModelCamelContext) camel).startRouteDefinitions(routes);
        for (RouteDefinition route : routes) {
            if (Boolean.TRUE.equals(route.isTemplate()) || route.getPrecondition() != null) {
                continue;
            }
            camel.getEndpoint(route.getEndpointUrl()).createConsumer(exchange -> {});
            for (ToDefinition to : filterTypeInOutputs(route.getOutputs(), ToDefinition.class)) {
                try {
                    if (to.getDisabled() == null) {
                        camel.getEndpoint(to.getEndpointUri()).createProducer();
                    }
                } catch (Exception e) {
                    throw RouteFault.of(file, to.getLineNumber(), e);
                }
            }
        }
    }
}
