package dev.wadi.bench;

import dev.wadi.event.MediaType;
import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import java.util.Collections;
import java.util.List;
import java.util.function.UnaryOperator;
import java.util.stream.IntStream;

/**
 * What publishers send, built beforehand. Requests go to the groups in turn.
 *
 * @param heads one for each tenant
 * @param events in each request
 */
record Requests(Setup setup, List<Template> heads, Template body, int events, int groups) {
    static final String STRUCTURED = "Content-Type: " + MediaType.STRUCTURED + "\r\n";

    /** @param token gives a tenant's token */
    static Requests toWadi(Setup setup, int groups, UnaryOperator<String> token, String headers, String body) {
        return of(setup, groups, Api.PUBLISH, tenant -> bearer(token.apply(tenant)) + headers, body, 1);
    }

    static Requests toWadi(Setup setup, int groups) {
        return toWadi(setup, groups, Node::token, STRUCTURED, setup.structured());
    }

    static Requests batches(Setup setup, int events) {
        return of(
                setup,
                setup.resources(),
                Api.PUBLISH,
                tenant -> bearer(Node.token(tenant)) + "Content-Type: " + MediaType.BATCH + "\r\n",
                "[" + String.join(",", Collections.nCopies(events, setup.structured())) + "]",
                events);
    }

    /** Peers check no token, so they are sent none. */
    static Requests toPeer(Setup setup, int groups, String path) {
        return of(setup, groups, path, tenant -> STRUCTURED, setup.structured(), 1);
    }

    static String bearer(String token) {
        return "Authorization: Bearer " + token + "\r\n";
    }

    private static Requests of(
            Setup setup, int groups, String path, UnaryOperator<String> headers, String text, int events) {
        Template body = new Template(text);
        List<Template> heads = IntStream.range(0, setup.tenants())
                .mapToObj(tenant -> new Template("POST " + path + " HTTP/1.1\r\nHost: 127.0.0.1\r\n"
                        + headers.apply(setup.tenant(tenant)) + "Content-Length: " + body.length() + "\r\n\r\n"))
                .toList();
        return new Requests(setup, heads, body, events, groups);
    }

    int longest() {
        return heads.stream().mapToInt(Template::length).max().orElseThrow() + body.length();
    }
}
