package dev.wadi.camel.files;

import java.util.Collections;
import java.util.List;
import java.util.Set;
import org.apache.camel.builder.RouteConfigurationBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.apache.camel.model.RouteDefinition;
import org.apache.camel.model.TemplatedRouteDefinition;

/**
 * What a file declares, read in a Camel context of its own so that reading changes nothing.
 *
 * @param shared whether routes in other files may depend on it
 */
record Outline(RouteFile file, List<RouteDefinition> routes, List<TemplatedRouteDefinition> templated, boolean shared) {
    /** Reading one of these already makes objects. */
    private static final Set<String> ACTIVE = Set.of("beans", "dataFormats");

    private static final Set<String> SHARED =
            Set.of("beans", "dataFormats", "routeConfiguration", "routeTemplate", "restConfiguration");

    static Outline of(RouteFile file) {
        try (DefaultCamelContext scratch = new DefaultCamelContext()) {
            YamlReader reader = new YamlReader(scratch, file, ACTIVE);
            RouteConfigurationBuilder builder = reader.read();
            return new Outline(
                    file,
                    builder.configureRoutes(scratch).getRoutes(),
                    builder.getTemplatedRouteCollection().getTemplatedRoutes(),
                    !Collections.disjoint(reader.kinds(), SHARED));
        } catch (Exception | LinkageError e) {
            throw RouteFault.of(file.name(), 0, e);
        }
    }
}
