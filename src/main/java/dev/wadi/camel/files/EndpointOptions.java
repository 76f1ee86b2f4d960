package dev.wadi.camel.files;

import java.io.IOException;
import java.net.URISyntaxException;
import java.util.List;
import org.apache.camel.CamelContext;
import org.apache.camel.CatalogCamelContext;
import org.apache.camel.Component;
import org.apache.camel.tooling.model.ComponentModel;
import org.apache.camel.tooling.model.JsonMapper;
import org.apache.camel.util.StringHelper;
import org.apache.camel.util.URISupport;

/** Holds Wadi's endpoints to their Camel metadata. Camel itself ignores a source's option on a target. */
final class EndpointOptions {
    private EndpointOptions() {}

    /** @throws IllegalArgumentException naming an option that the endpoint does not take in this place */
    static void check(CamelContext camel, String uri, boolean source) throws IOException, URISyntaxException {
        String scheme = StringHelper.before(uri, ":", uri);
        Component component = camel.hasComponent(scheme);
        String schema = component != null && component.getClass().getName().startsWith("dev.wadi.")
                ? ((CatalogCamelContext) camel).getComponentParameterJsonSchema(scheme)
                : null;
        ComponentModel model = schema == null ? null : JsonMapper.generateComponentModel(schema);
        if (model == null || !model.getGroupId().equals("dev.wadi")) {
            return;
        }
        List<String> options = model.getEndpointParameterOptions().stream()
                .filter(option -> !option.getGroup().equals(source ? "producer" : "consumer"))
                .map(ComponentModel.EndpointOptionModel::getName)
                .toList();
        for (String given : URISupport.parseQuery(StringHelper.after(uri, "?", ""), true, true)
                .keySet()) {
            if (!options.contains(StringHelper.dashToCamelCase(given))) {
                throw new IllegalArgumentException("'" + (source ? "from" : "to") + ": " + scheme + ":' has no option '"
                        + given + "'. It takes " + (options.isEmpty() ? "none" : String.join(", ", options)) + ".");
            }
        }
    }
}
