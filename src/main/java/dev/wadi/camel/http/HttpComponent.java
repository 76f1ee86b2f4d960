package dev.wadi.camel.http;

import java.util.List;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.Endpoint;
import org.apache.camel.component.platform.http.PlatformHttpComponent;
import org.apache.camel.spi.annotations.Component;

/** platform-http on an {@link HttpEngine}. It refuses what that engine would not honour. */
@Component("platform-http")
public final class HttpComponent extends PlatformHttpComponent {
    private static final List<String> OPTIONS =
            List.of("httpMethodRestrict", "matchOnUriPrefix", "consumes", "produces");

    public HttpComponent(CamelContext camel, HttpEngine engine) {
        super(camel);
        engine.setCamelContext(camel);
        setEngine(engine);
    }

    @Override
    protected Endpoint createEndpoint(String uri, String path, Map<String, Object> options) throws Exception {
        for (String option : options.keySet()) {
            if (!OPTIONS.contains(option)) {
                throw new IllegalArgumentException(
                        "Wadi's platform-http does not take the option '" + option + "'. It takes " + OPTIONS + ".");
            }
        }
        if (path.startsWith("proxy")) {
            throw new IllegalArgumentException("Wadi's platform-http is no proxy. Start the path with a slash.");
        }
        if (path.replaceAll("\\{\\w+}", "").matches(".*[{}].*")) {
            throw new IllegalArgumentException(
                    "A path parameter is written {name}, in letters, digits and underscores.");
        }
        return super.createEndpoint(uri, path, options);
    }
}
