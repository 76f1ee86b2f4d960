package dev.wadi.client;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.ECDSASigner;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.ECKey;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import dev.wadi.testing.Certificates;
import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Node;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The client where the gateway and NATS speak only TLS, and an identity provider issues tokens. */
class SecuredClientTest {
    private static final String ISSUER = "https://id.example";

    private static Certificates tls;
    private static ECKey key;
    private static HttpServer provider;
    private static NatsServer nats;
    private static Node node;

    @BeforeAll
    static void start() throws Exception {
        key = new ECKeyGenerator(Curve.P_256).generate();
        byte[] keys = new JWKSet(key.toPublicJWK()).toString().getBytes(UTF_8);
        provider = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        provider.createContext("/keys", exchange -> {
            exchange.sendResponseHeaders(200, keys.length);
            exchange.getResponseBody().write(keys);
            exchange.close();
        });
        provider.start();
        tls = Certificates.forLocalhost();
        nats = new NatsServer("tls { cert_file: \"%s\", key_file: \"%s\" }".formatted(tls.cert(), tls.key()));
        node = new Node(
                nats,
                "wadi.nats.url",
                "tls://localhost:" + nats.port(),
                "wadi.nats.tls.ca",
                tls.cert(),
                "wadi.http.tls.cert",
                tls.cert(),
                "wadi.http.tls.key",
                tls.key(),
                "wadi.auth.jwks-url",
                "http://127.0.0.1:" + provider.getAddress().getPort() + "/keys",
                "wadi.auth.issuer",
                ISSUER,
                "wadi.auth.audience",
                "wadi");
    }

    @AfterAll
    static void stop() {
        node.close();
        nats.close();
        provider.stop(0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"gateway", "nats"})
    void aSasTokenPublishesAndSubscribesOverTls(String transport) throws Exception {
        String tenant = Node.unique("t");
        assertRoundTrip(transport, tenant, Node.token(tenant));
    }

    @ParameterizedTest
    @ValueSource(strings = {"gateway", "nats"})
    void aJwtPublishesAndSubscribesOverTls(String transport) throws Exception {
        String tenant = Node.unique("t");
        assertRoundTrip(transport, tenant, jwt(tenant));
    }

    @Test
    void aNatsServerThatIsNotTrustedIsRefusedWithTheClientsOwnCure() {
        assertThatThrownBy(() -> PubSubClient.connect(config("nats", "localhost")))
                .hasMessageContaining("certification path")
                .hasMessageContaining("withTls")
                .hasMessageNotContaining("tls.ca");
    }

    @Test
    void aNatsServerMustBearTheNameInItsUrl() {
        assertThatThrownBy(
                        () -> PubSubClient.connect(config("nats", "127.0.0.1").withTls(tls.trusted())))
                .hasMessageContaining("No subject alternative");
    }

    private static void assertRoundTrip(String transport, String tenant, String token) throws Exception {
        ClientConfig config =
                config(transport, "localhost").withTls(tls.trusted()).withTokens(() -> token);
        Inbox inbox = new Inbox();
        try (PubSubSubscriber subscriber = PubSubSubscriber.connect(config);
                PubSubClient client = PubSubClient.connect(config)) {
            subscriber.subscribe(Interest.in().forTenant(tenant), inbox);
            Published published =
                    client.publish(Identity.token(token), Service.event("1").build());

            Received received = inbox.next();
            assertThat(received.offset()).isEqualTo(published.offset());
            assertThat(received.event().tenant()).isEqualTo(tenant);
        }
    }

    private static ClientConfig config(String transport, String host) {
        return ClientConfig.of(Map.of(
                "eventing.transport",
                transport,
                "eventing.service-name",
                Node.unique("s"),
                "eventing.environment",
                node.environment(),
                "eventing.nats.url",
                "tls://" + host + ":" + nats.port(),
                "eventing.gateway.url",
                "https://" + host + ":" + node.gateway().port()));
    }

    private static String jwt(String tenant) throws Exception {
        SignedJWT jwt = new SignedJWT(
                new JWSHeader(JWSAlgorithm.ES256),
                new JWTClaimsSet.Builder()
                        .issuer(ISSUER)
                        .audience("wadi")
                        .claim("exp", Instant.now().plusSeconds(3600).getEpochSecond())
                        .claim("cid", tenant)
                        .claim("scope", "publish subscribe")
                        .build());
        jwt.sign(new ECDSASigner(key));
        return jwt.serialize();
    }
}
