package dev.wadi.admin;

import static java.util.Objects.requireNonNullElse;

import dev.wadi.auth.Caller;
import dev.wadi.auth.Scope;
import dev.wadi.camel.http.Authenticate;
import dev.wadi.event.Json;
import dev.wadi.event.MediaType;
import dev.wadi.event.Rejection;
import java.io.IOException;
import java.io.InputStream;
import java.util.Map;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.builder.RouteBuilder;

/** The console's files, which hold no data and so need no token, and the two calls that it has beside the admin API. */
public final class ConsoleRoutes extends RouteBuilder {
    private static final String ROOT = InternalRoutes.SCHEME + ":/console";

    /** With Trusted Types and no policy, the browser refuses to parse any string as markup. */
    private static final String POLICY = "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self';"
            + " connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none';"
            + " require-trusted-types-for 'script'; trusted-types 'none'";

    private static final Map<String, String> TYPES =
            Map.of("html", "text/html", "js", "text/javascript", "css", "text/css", "svg", "image/svg+xml");

    @Override
    public void configure() {
        from(ROOT + "?httpMethodRestrict=GET,HEAD")
                .routeId("console")
                .process(exchange -> serve(exchange.getMessage(), "index.html"));

        from(ROOT + "/{file}?httpMethodRestrict=GET,HEAD")
                .routeId("console-files")
                .process(exchange -> serve(
                        exchange.getMessage(),
                        requireNonNullElse(exchange.getMessage().getHeader("file", String.class), "")));

        from(ROOT + "/api/caller?httpMethodRestrict=GET")
                .routeId("console-caller")
                .process(Authenticate.NAME)
                .setHeader(Exchange.CONTENT_TYPE, constant(MediaType.JSON))
                .setBody(exchange -> describe(Authenticate.caller(exchange)));

        from(ROOT + "/api/event?httpMethodRestrict=POST")
                .routeId("publish-internal")
                .streamCache("false")
                .process(Authenticate.NAME)
                .to("direct:publish");
    }

    private static byte[] describe(Caller caller) {
        return Json.bytes(Map.of(
                "tenant", caller.tenant(),
                "scopes", caller.scopes().stream().sorted().map(Scope::toString).toList()));
    }

    private static void serve(Message answer, String file) throws IOException {
        String type = file.matches("[a-z-]+\\.[a-z]+") ? TYPES.get(file.substring(file.indexOf('.') + 1)) : null;
        try (InputStream content = type == null ? null : ConsoleRoutes.class.getResourceAsStream("console/" + file)) {
            if (content == null) {
                throw new Rejection(Rejection.Reason.NOT_FOUND, "The console has no such file. Open /console.");
            }
            answer.setBody(content.readAllBytes());
        }
        answer.setHeader(Exchange.CONTENT_TYPE, type + "; charset=utf-8");
        answer.setHeader("Content-Security-Policy", POLICY);
        answer.setHeader("Cache-Control", "no-cache");
    }
}
