package dev.wadi.admin;

import com.fasterxml.jackson.databind.node.ObjectNode;
import com.fasterxml.jackson.dataformat.yaml.YAMLMapper;
import dev.wadi.event.Json;
import dev.wadi.event.MediaType;
import dev.wadi.settings.Key;
import dev.wadi.settings.Settings;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.util.List;
import java.util.function.Supplier;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.util.function.Suppliers;

/** The descriptions of the public API. They are kept as YAML, and each is served with the schemas that both use. */
public final class DescriptionRoutes extends RouteBuilder {
    private final String tokenHeader;

    public DescriptionRoutes(Settings settings) {
        this.tokenHeader = settings.get(Key.AUTH_HEADER);
    }

    @Override
    public void configure() {
        for (String name : List.of("openapi", "asyncapi")) {
            Supplier<byte[]> json = Suppliers.memorize(() -> assemble(name));
            from("platform-http:/" + name + ".json?httpMethodRestrict=GET,HEAD")
                    .routeId("describe-" + name)
                    .setHeader(Exchange.CONTENT_TYPE, constant(MediaType.JSON))
                    .setBody(exchange -> json.get());
        }
    }

    private byte[] assemble(String name) {
        ObjectNode document = read(name);
        document.withObject("/components/schemas").setAll(read("schemas"));
        document.withObject("/components/securitySchemes/header").put("name", tokenHeader);
        return Json.bytes(document);
    }

    private static ObjectNode read(String name) {
        try (InputStream yaml = DescriptionRoutes.class.getResourceAsStream("api/" + name + ".yaml")) {
            return new YAMLMapper().readValue(yaml, ObjectNode.class);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
