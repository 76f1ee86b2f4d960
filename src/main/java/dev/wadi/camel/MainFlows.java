package dev.wadi.camel;

import dev.wadi.camel.http.InlineRoutes;
import java.util.List;
import java.util.stream.Stream;
import org.apache.camel.model.ModelLifecycleStrategySupport;
import org.apache.camel.model.ProcessDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.errorhandler.NoErrorHandlerDefinition;

/**
 * The routes that every event takes. Two of Camel's costs are left out of them until an integrator has a use for them:
 * the error handler around each step, which would only log what their consumers log anyway, and the exchange that a split
 * makes for each event, which Wadi's own steps do not need.
 */
public final class MainFlows extends ModelLifecycleStrategySupport {
    public static boolean includes(String routeId) {
        return routeId.matches("publish(-rest|-internal|-impersonated)?|deliver|transient");
    }

    @Override
    public void onAddRouteDefinition(RouteDefinition route) {
        if (route.getId() != null
                && includes(route.getId())
                && route.isPrepared()
                && InlineRoutes.isPlain(route.getErrorHandlerFactory())
                && route.getOutputs().stream().noneMatch(step -> step.isAbstract())) {
            route.setErrorHandlerFactory(new NoErrorHandlerDefinition());
            List<ProcessorDefinition<?>> steps =
                    route.getOutputs().stream().flatMap(MainFlows::unwrap).toList();
            route.getOutputs().clear();
            route.getOutputs().addAll(steps);
            steps.forEach(step -> step.setParent(route));
        }
    }

    private static Stream<ProcessorDefinition<?>> unwrap(ProcessorDefinition<?> step) {
        boolean ownStepsOnly = InlineRoutes.isPlainSplit(step)
                && step.getOutputs().stream()
                        .map(inner -> inner instanceof ProcessDefinition process ? process.getRef() : null)
                        .toList()
                        .equals(List.of(PublishSteps.ENRICH, PublishSteps.SUBJECT));
        return ownStepsOnly ? step.getOutputs().stream() : Stream.of(step);
    }
}
