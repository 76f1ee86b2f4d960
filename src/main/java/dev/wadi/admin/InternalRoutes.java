package dev.wadi.admin;

import dev.wadi.camel.PublishSteps;
import dev.wadi.camel.http.Authenticate;
import dev.wadi.event.Json;
import dev.wadi.event.MediaType;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.health.HealthCheck;
import org.apache.camel.health.HealthCheckHelper;

/** The routes of the internal port. */
public final class InternalRoutes extends RouteBuilder {
    /** The component that is to the internal port what platform-http is to the public one. */
    public static final String SCHEME = "internal-http";

    private final Metrics metrics;

    public InternalRoutes(Metrics metrics) {
        this.metrics = metrics;
    }

    @Override
    public void configure() {
        from(SCHEME + ":/api/pubsub/eventing/impersonated-event?httpMethodRestrict=POST")
                .routeId("publish-impersonated")
                .streamCache("false")
                .process(Authenticate.NAME)
                .process(PublishSteps.IMPERSONATE)
                .to("direct:publish");

        from(SCHEME + ":/observe/health/live?httpMethodRestrict=GET,HEAD")
                .routeId("health-live")
                .process(exchange -> report(exchange, HealthCheckHelper.invokeLiveness(getContext())));

        from(SCHEME + ":/observe/health/ready?httpMethodRestrict=GET,HEAD")
                .routeId("health-ready")
                .process(exchange -> report(exchange, HealthCheckHelper.invokeReadiness(getContext())));

        from(SCHEME + ":/observe/metrics?httpMethodRestrict=GET")
                .routeId("metrics")
                .setHeader(Exchange.CONTENT_TYPE, constant("text/plain; version=0.0.4; charset=utf-8"))
                .setBody(exchange -> metrics.scrape());
    }

    private static void report(Exchange exchange, Collection<HealthCheck.Result> results) {
        boolean up = results.stream().allMatch(result -> result.getState() == HealthCheck.State.UP);
        List<Map<String, String>> checks = results.stream()
                .map(result -> Map.of(
                        "name", result.getCheck().getId(),
                        "status", result.getState().name(),
                        "message", result.getMessage().orElse("")))
                .toList();
        exchange.getMessage().setHeader(Exchange.HTTP_RESPONSE_CODE, up ? 200 : 503);
        exchange.getMessage().setHeader(Exchange.CONTENT_TYPE, MediaType.JSON);
        exchange.getMessage().setBody(Json.bytes(Map.of("status", up ? "UP" : "DOWN", "checks", checks)));
    }
}
