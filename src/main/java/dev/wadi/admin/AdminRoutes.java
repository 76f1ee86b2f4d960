package dev.wadi.admin;

import dev.wadi.auth.Scope;
import dev.wadi.camel.http.Authenticate;
import dev.wadi.event.Json;
import dev.wadi.event.MediaType;
import dev.wadi.event.Rejection;
import java.util.function.Function;
import org.apache.camel.Exchange;
import org.apache.camel.Message;
import org.apache.camel.builder.RouteBuilder;
import org.jspecify.annotations.Nullable;

/** Routes under /api/admin/. Each needs the scope {@code admin} and answers with JSON. */
abstract class AdminRoutes extends RouteBuilder {
    final void admin(String id, String method, String path, Function<Message, Object> answer) {
        from(InternalRoutes.SCHEME + ":/api/admin/" + path + "?httpMethodRestrict=" + method)
                .routeId("admin-" + id)
                .process(Authenticate.NAME)
                .process(exchange -> {
                    Authenticate.caller(exchange).require(Scope.ADMIN);
                    Message message = exchange.getMessage();
                    message.setBody(Json.bytes(answer.apply(message)));
                    message.setHeader(Exchange.CONTENT_TYPE, MediaType.JSON);
                });
    }

    static @Nullable String parameter(Message request, String name, String pattern, String rule) {
        Object value = request.getHeader(name);
        if (value != null && !value.toString().matches(pattern)) {
            throw Rejection.invalid(name, "'" + name + "' takes " + rule + ", not " + Rejection.quote(value) + ".");
        }
        return value == null ? null : value.toString();
    }
}
