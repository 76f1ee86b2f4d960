package dev.wadi.camel.http;

import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.ErrorHandlerFactory;
import org.apache.camel.Route;
import org.apache.camel.StatefulService;
import org.apache.camel.component.direct.DirectEndpoint;
import org.apache.camel.model.ProcessDefinition;
import org.apache.camel.model.ProcessorDefinition;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.SplitDefinition;
import org.apache.camel.model.ToDefinition;
import org.apache.camel.model.errorhandler.NoErrorHandlerDefinition;
import org.apache.camel.model.errorhandler.RefErrorHandlerDefinition;
import org.apache.camel.model.language.SimpleExpression;
import org.apache.camel.spi.CamelEvent;
import org.apache.camel.support.SimpleEventNotifierSupport;

/**
 * Decides which routes run on the event loop that read the request: those made only of steps known not to block. Any
 * other step, error handler or policy, in the route or in one that it calls, moves the whole route to worker threads.
 */
public final class InlineRoutes extends SimpleEventNotifierSupport {
    private static final int MAX_CALL_DEPTH = 8;

    private final CamelContext camel;

    /** Camel drops a route's definition once the context has started, and its model is behind a lock. */
    private final Map<Route, RouteDefinition> definitions = new ConcurrentHashMap<>();

    private volatile Map<Route, Boolean> verdicts = new ConcurrentHashMap<>();

    public InlineRoutes(CamelContext camel) {
        this.camel = camel;
        setIgnoreExchangeEvents(true);
        setIgnoreRouteEvents(false);
    }

    @Override
    public void notify(CamelEvent event) {
        if (event instanceof CamelEvent.RouteEvent changed) {
            Route route = changed.getRoute();
            if (event instanceof CamelEvent.RouteRemovedEvent) {
                definitions.remove(route);
            } else if (route.getRoute() instanceof RouteDefinition definition) {
                definitions.put(route, definition);
            }
            verdicts = new ConcurrentHashMap<>();
        }
    }

    public boolean isInline(Route route) {
        Map<Route, Boolean> known = verdicts;
        Boolean verdict = known.get(route);
        if (verdict == null) {
            verdict = isInline(route, 0);
            known.put(route, verdict);
        }
        return verdict;
    }

    private boolean isInline(Route route, int depth) {
        RouteDefinition definition = definitions.get(route);
        return depth < MAX_CALL_DEPTH
                && definition != null
                && route.getConsumer() instanceof StatefulService consumer
                && consumer.isStarted()
                && isPlain(definition.getErrorHandlerFactory())
                && route.getInterceptStrategies().isEmpty()
                && !route.isTracing()
                && definition.getRestBindingDefinition() == null
                && route.getRoutePolicyList().isEmpty()
                && (route.getDelayer() == null || route.getDelayer() == 0)
                && definition.getInputType() == null
                && definition.getOutputType() == null
                && areInline(definition.getOutputs(), depth);
    }

    /** Any other error handler may sleep between redeliveries, or call out. */
    public static boolean isPlain(ErrorHandlerFactory factory) {
        return factory instanceof NoErrorHandlerDefinition
                || (factory instanceof RefErrorHandlerDefinition handler
                        && RefErrorHandlerDefinition.DEFAULT_ERROR_HANDLER_BUILDER.equals(handler.getRef()));
    }

    private boolean areInline(List<ProcessorDefinition<?>> steps, int depth) {
        return steps.stream().allMatch(step -> isInline(step, depth));
    }

    private boolean isInline(ProcessorDefinition<?> step, int depth) {
        if (step instanceof ProcessDefinition process) {
            return process.getRef() != null
                    && camel.getRegistry().lookupByName(process.getRef()) instanceof NonBlocking;
        }
        if (step instanceof ToDefinition to) {
            Endpoint endpoint = camel.hasEndpoint(to.getEndpointUri());
            return endpoint instanceof NonBlocking
                    || (endpoint instanceof DirectEndpoint direct
                            && !direct.isSynchronous()
                            && definitions.keySet().stream()
                                    .anyMatch(called ->
                                            direct.equals(called.getEndpoint()) && isInline(called, depth + 1)));
        }
        return isPlainSplit(step) && areInline(step.getOutputs(), depth);
    }

    /** A split of the body, one part after another, that calls nothing of its own. */
    public static boolean isPlainSplit(ProcessorDefinition<?> step) {
        return step instanceof SplitDefinition split
                && split.getExpression() instanceof SimpleExpression simple
                && "${body}".equals(simple.getExpression())
                && split.getAggregationStrategy() == null
                && split.getOnPrepare() == null
                && split.getParallelProcessing() == null
                && split.getExecutorService() == null
                && split.getSynchronous() == null;
    }
}
