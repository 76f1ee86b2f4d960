package dev.wadi.camel.http;

import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.RouteFolder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

/** An integrator's own platform-http routes. */
class OwnRoutesTest {
    private static final String ROUTES = """
            - from:
                uri: platform-http:/orders/{id}/lines/{line}?httpMethodRestrict=get,PUT
                steps:
                  - setBody: { simple: "${header.CamelHttpMethod} ${header.id} ${header.line} ${header.q} ${body}" }
            - from:
                uri: platform-http:/typed
                parameters: { consumes: "text/csv,text/plain", produces: "application/json,application/xml" }
                steps:
                  - setBody: { constant: typed }
            - from:
                uri: platform-http:/files?matchOnUriPrefix=true
                steps:
                  - setBody: { header: CamelHttpPath }
            - from:
                uri: platform-http:/guarded
                steps:
                  - process: { ref: authenticate }
                  - setBody: { simple: "${exchangeProperty.WadiCaller.tenant} ${body}" }
            - route:
                id: switched
                from: { uri: "platform-http:/switched", steps: [ setBody: { constant: here } ] }
            """;
    private static final Node NODE = new RouteFolder().write("own.yaml", ROUTES).start();

    private final Api api = NODE.withToken(null);

    @AfterAll
    static void stop() {
        NODE.close();
    }

    @Test
    void pathParametersAreDecodedHeadersThatNothingElseInTheRequestOverrides() {
        assertThat(api.send("PUT", "/orders/a%20b/lines/2?q=x&id=no", new byte[] {'b'}, "line", "no")
                        .body())
                .isEqualTo("PUT a b 2 x b");
        api.get("/orders/1/lines/2").expect(200);
        api.post("/orders/1/lines/2", "").expect(405);
    }

    @Test
    void consumesAndProducesAreHonoured() {
        assertThat(api.post("/typed", "a", "Content-Type", "text/csv; charset=utf-8")
                        .expect(200)
                        .header("Content-Type"))
                .isEqualTo("application/json");
        assertThat(api.post("/typed", "a", "Content-Type", "text/plain", "Accept", "application/xml")
                        .header("Content-Type"))
                .isEqualTo("application/xml");
        assertThat(api.post("/typed", "a", "Content-Type", "image/png")
                        .expect(415)
                        .text("detail"))
                .contains("Content-Type");
        assertThat(api.post("/typed", "a", "Content-Type", "text/csv", "Accept", "image/png")
                        .expect(406)
                        .text("detail"))
                .contains("Accept");
    }

    @Test
    void aPrefixRouteLearnsThePath() {
        assertThat(api.get("/files/a/b").body()).isEqualTo("/files/a/b");
    }

    @Test
    void aRouteMayAskForAToken() {
        api.post("/guarded", "b").expect(401);
        assertThat(NODE.as("t").post("/guarded", "b").body()).isEqualTo("t b");
    }

    @Test
    void aRouteCanBeStoppedAndStartedAgain() throws Exception {
        NODE.gateway().camel().getRouteController().stopRoute("switched");
        api.get("/switched").expect(404);
        NODE.gateway().camel().getRouteController().startRoute("switched");
        eventually().until(() -> api.get("/switched").body().equals("here"));
    }
}
