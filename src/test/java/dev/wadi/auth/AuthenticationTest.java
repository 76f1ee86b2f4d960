package dev.wadi.auth;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.JWSSigner;
import com.nimbusds.jose.crypto.MACSigner;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.PlainJWT;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import dev.wadi.event.Text;
import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.Programs;
import java.io.BufferedReader;
import java.io.InputStreamReader;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.time.Instant;
import java.util.Base64;
import java.util.List;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class AuthenticationTest {
    private static final String OLD_SECRET = "ein-älterer-Schlüssel-of-more-than-32-bytes";
    private static final String EVENT = Api.event("t", "r");
    private static final long LATER = Instant.parse("2100-01-01T00:00:00Z").getEpochSecond();
    private static RSAKey key;
    private static HttpServer provider;
    private static Node node;

    @BeforeAll
    static void start() throws Exception {
        key = new RSAKeyGenerator(2048).keyID("k").generate();
        provider = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        provider.createContext("/keys", exchange -> {
            byte[] keys = new JWKSet(key).toString().getBytes(UTF_8);
            exchange.sendResponseHeaders(200, keys.length);
            exchange.getResponseBody().write(keys);
            exchange.close();
        });
        provider.start();
        node = node(provider.getAddress().getPort());
    }

    private static Node node(int providerPort) {
        return new Node(
                "wadi.auth.secret", Node.SECRET + " , " + OLD_SECRET,
                "wadi.auth.jwks-url", "http://127.0.0.1:" + providerPort + "/keys",
                "wadi.auth.issuer", "https://id.example",
                "wadi.auth.audience", "wadi",
                "wadi.auth.claims.tenant", "org",
                "wadi.http.origins", "https://App.example/");
    }

    @AfterAll
    static void stop() {
        node.close();
        provider.stop(0);
    }

    /** As another program would sign it, from the documented format. */
    private static String sas(String claims, String secret) throws Exception {
        Mac mac = Mac.getInstance("HmacSHA256");
        mac.init(new SecretKeySpec(secret.getBytes(UTF_8), "HmacSHA256"));
        return claims + "&sig="
                + Base64.getUrlEncoder().withoutPadding().encodeToString(mac.doFinal(claims.getBytes(UTF_8)));
    }

    private static JWTClaimsSet.Builder claims(String tenant) {
        return new JWTClaimsSet.Builder()
                .issuer("https://id.example")
                .audience("wadi")
                .claim("exp", LATER)
                .claim("org", tenant)
                .claim("uid", "u")
                .claim("scope", "openid publish subscribe");
    }

    private static String jwt(JWTClaimsSet.Builder claims) throws Exception {
        return jwt(claims, JWSAlgorithm.RS256, "k", new RSASSASigner(key));
    }

    private static String jwt(JWTClaimsSet.Builder claims, JWSAlgorithm algorithm, String kid, JWSSigner signer)
            throws Exception {
        SignedJWT jwt = new SignedJWT(
                new JWSHeader.Builder(algorithm).keyID(kid).build(),
                JWTClaimsSet.parse(claims.build().toJSONObject()));
        jwt.sign(signer);
        return jwt.serialize();
    }

    @Test
    void aSasTokenWorksInEachPlaceAndUnderEachKey() throws Exception {
        String token = sas("cid=gr%C3%B6%C3%9Fe&ex=" + LATER, OLD_SECRET);
        Api anonymous = node.withToken(null);
        anonymous.publish(EVENT, "authorization", "bearer " + token).expect(201);
        anonymous.publish(EVENT, "X-Sas-Token", token).expect(201);
        anonymous
                .post(Api.PUBLISH + "?access_token=" + Text.percentEncode(token), EVENT)
                .expect(201);
        assertThat(node.as("größe").history("")).hasSize(3);
    }

    @Test
    void aBadTokenIsA401ThatDoesNotRepeatIt() throws Exception {
        String good = sas("cid=t&ex=" + LATER, Node.SECRET);
        RSAKey stranger = new RSAKeyGenerator(2048).generate();
        List<String> tokens = List.of(
                good.replace("cid=t", "cid=u"),
                good + "&cid=u",
                good.substring(0, good.length() - 1),
                sas("cid=t&ex=" + LATER, "another-key-of-more-than-32-bytes"),
                sas("cid=t&ex=1000", Node.SECRET),
                sas("cid=t&ex=soon", Node.SECRET),
                sas("cid=t", Node.SECRET),
                sas("cid=&ex=" + LATER, Node.SECRET),
                sas("cid=t&cid=u&ex=" + LATER, Node.SECRET),
                sas("cid=%FF&ex=" + LATER, Node.SECRET),
                "not.a.token",
                jwt(claims("t").issuer("https://other.example")),
                jwt(claims("t").audience("other")),
                jwt(claims("t").claim("exp", Instant.now().getEpochSecond() - 1)),
                jwt(claims("t").claim("exp", null)),
                jwt(claims(null)),
                jwt(claims("t").claim("org", List.of("t"))),
                jwt(claims("t"), JWSAlgorithm.RS256, "k", new RSASSASigner(stranger)),
                jwt(claims("t"), JWSAlgorithm.RS256, "unknown", new RSASSASigner(stranger)),
                jwt(claims("t"), JWSAlgorithm.RS256, "unknown2", new RSASSASigner(stranger)),
                jwt(claims("t"), JWSAlgorithm.RS256, "unknown3", new RSASSASigner(stranger)),
                jwt(
                        claims("t"),
                        JWSAlgorithm.HS256,
                        "k",
                        new MACSigner(key.toRSAPublicKey().getEncoded())),
                new PlainJWT(claims("t").build()).serialize());
        for (String token : tokens) {
            Api.Reply reply = node.withToken(token).publish(EVENT);
            assertThat(reply.status())
                    .as("token %s: %s", tokens.indexOf(token), reply.body())
                    .isEqualTo(401);
            assertThat(reply.body()).doesNotContain(token.substring(token.length() - 10));
            assertThat(reply.header("WWW-Authenticate")).isEqualTo("Bearer");
            node.withToken(token).get(Api.EVENTS).expect(401);
        }
    }

    @Test
    void aTokenThatWasAcceptedStopsWorkingWhenItExpires() {
        Api api = node.withToken(Node.token("t", Instant.now().plusSeconds(3)));
        api.get(Api.EVENTS).expect(200);
        Programs.eventually().until(() -> api.get(Api.EVENTS).status() == 401);
    }

    @Test
    void aJwtCarriesTheSameIdentityScopesAndNarrowing() throws Exception {
        Api api = node.withToken(jwt(claims("jwt").claim("types", List.of("order.*"))));
        api.store("order.placed", "r");
        api.publish(Api.event("refund", "r")).expect(403);
        node.as("jwt").store("refund", "r");
        assertThat(api.history(""))
                .singleElement()
                .extracting(event -> event.get("userid").asText())
                .isEqualTo("u");
        api.webSocket("").live().close();

        node.withToken(jwt(claims("jwt").claim("scope", null))).publish(EVENT).expect(403);
        node.withToken(jwt(claims("jwt").claim("scope", List.of("subscribe"))))
                .publish(EVENT)
                .expect(403);
        node.withToken(jwt(claims("jwt").claim("types", List.of())))
                .get(Api.EVENTS)
                .expect(403);
    }

    @Test
    void aProviderThatIsDownIsA503AndSasTokensGoOn() throws Exception {
        try (Node cutOff = node(Programs.freePort())) {
            for (int i = 0; i < 4; i++) {
                cutOff.withToken(jwt(claims("t"))).publish(EVENT).expect(503);
            }
            cutOff.as("t").publish(EVENT).expect(201);
        }
    }

    @ParameterizedTest
    @ValueSource(ints = {200, 500})
    void aNewKeyIsA503WhileTheProviderGivesNoKeysAndCachedKeysGoOn(int status) throws Exception {
        AtomicBoolean broken = new AtomicBoolean();
        HttpServer flaky = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        flaky.createContext("/keys", exchange -> {
            byte[] body = (broken.get() ? "<html>Back soon</html>" : new JWKSet(key).toString()).getBytes(UTF_8);
            exchange.sendResponseHeaders(broken.get() ? status : 200, body.length);
            exchange.getResponseBody().write(body);
            exchange.close();
        });
        flaky.start();
        try (Node gateway = node(flaky.getAddress().getPort())) {
            gateway.withToken(jwt(claims("before"))).publish(EVENT).expect(201);
            broken.set(true);

            Api rotated = gateway.withToken(jwt(claims("t"), JWSAlgorithm.RS256, "next", new RSASSASigner(key)));
            // The first is looked up, and the others meet the limit on fetches.
            assertThat(Stream.generate(() -> rotated.publish(EVENT).status()).limit(3))
                    .containsExactly(503, 503, 503);
            gateway.withToken(jwt(claims("during"))).publish(EVENT).expect(201);
        } finally {
            flaky.stop(0);
        }
    }

    @Test
    void scopesAndNarrowingAreEnforced() throws Exception {
        node.withToken(Node.token("t", Scope.SUBSCRIBE)).publish(EVENT).expect(403);
        node.withToken(Node.token("t", Scope.PUBLISH)).get(Api.EVENTS).expect(403);
        Api narrow = node.withToken(sas("cid=n&ex=" + LATER + "&resources=a%2Cb-*", Node.SECRET));
        narrow.store("t", "b-1");
        narrow.publish(Api.event("t", "c")).expect(403);
        narrow.publish(Api.event("t", "")).expect(403);
        node.as("n").store("t", "bb");
        assertThat(narrow.history("resource=b*")).hasSize(1);
        node.withToken(sas("cid=n&ex=" + LATER + "&resources=", Node.SECRET))
                .get(Api.EVENTS)
                .expect(403);
    }

    @Test
    void aStrangerIsRefusedBeforeTheBodyIsSent() throws Exception {
        try (Socket socket =
                new Socket(InetAddress.getLoopbackAddress(), node.gateway().port())) {
            socket.getOutputStream()
                    .write(("POST " + Api.PUBLISH + " HTTP/1.1\r\nHost: x\r\nContent-Length: 5000000\r\n\r\n")
                            .getBytes(UTF_8));
            assertThat(new BufferedReader(new InputStreamReader(socket.getInputStream(), UTF_8)).readLine())
                    .contains("401");
        }
    }

    @Test
    void onlyListedOriginsGetCorsHeaders() {
        Api.Reply preflight = node.withToken(null)
                .send(
                        "OPTIONS",
                        Api.PUBLISH,
                        null,
                        "Origin",
                        "https://app.example",
                        "Access-Control-Request-Headers",
                        "authorization,ce-type");
        assertThat(preflight.expect(204).header("Access-Control-Allow-Origin")).isEqualTo("https://app.example");
        assertThat(preflight.header("Access-Control-Allow-Headers")).isEqualTo("authorization,ce-type");
        assertThat(node.withToken(null)
                        .publish(EVENT, "Origin", "https://app.example")
                        .expect(401)
                        .header("Access-Control-Allow-Origin"))
                .isNotNull();

        node.withToken(null)
                .send("OPTIONS", Api.PUBLISH, null, "Origin", "https://app.example.evil.example")
                .expect(403);
        assertThat(node.as("t")
                        .get(Api.EVENTS, "Origin", "https://evil.example")
                        .header("Access-Control-Allow-Origin"))
                .isNull();
    }
}
