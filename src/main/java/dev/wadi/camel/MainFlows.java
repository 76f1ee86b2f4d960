package dev.wadi.camel;

import dev.wadi.camel.http.InlineRoutes;
import org.apache.camel.model.ModelLifecycleStrategySupport;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.errorhandler.NoErrorHandlerDefinition;

/**
 * The routes that every event takes. Camel wraps each of their steps in an error handler that, until an integrator
 * gives it something to do, only logs what their consumers log anyway; it is left out until then.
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
        }
    }
}
