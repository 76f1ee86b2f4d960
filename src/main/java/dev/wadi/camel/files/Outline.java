package dev.wadi.camel.files;

import java.nio.charset.StandardCharsets;
import java.util.Collections;
import java.util.List;
import java.util.Set;
import java.util.regex.Pattern;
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

    /** In a line's indent or beside its key. */
    private static final Pattern NO_BREAK_SPACE = Pattern.compile("[ -]*(\\w+:?)?\\xA0");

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
            refuseNoBreakSpaces(file);
            throw RouteFault.of(file.name(), 0, e);
        }
    }

    /** Text from a web page has them. They cannot be seen, and the parser's complaint points elsewhere. */
    private static void refuseNoBreakSpaces(RouteFile file) {
        List<String> lines =
                new String(file.bytes(), StandardCharsets.UTF_8).lines().toList();
        for (int i = 0; i < lines.size(); i++) {
            if (NO_BREAK_SPACE.matcher(lines.get(i)).lookingAt()) {
                throw new RouteFault(file.name(), i + 1, "The line has a no-break space. Type a plain space instead.");
            }
        }
    }
}
