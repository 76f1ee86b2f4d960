package dev.wadi.client;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.Curve;
import com.nimbusds.jose.jwk.gen.ECKeyGenerator;
import dev.wadi.testing.Certificates;
import dev.wadi.testing.IdentityProvider;
import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Node;
import java.util.Map;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** The client where the gateway and NATS speak only TLS, and an identity provider issues tokens. */
class SecuredClientTest {
    private static Certificates tls;
    private static IdentityProvider provider;
    private static NatsServer nats;
    private static Node node;

    @BeforeAll
    static void start() throws Exception {
        provider = new IdentityProvider(new ECKeyGenerator(Curve.P_256).generate(), JWSAlgorithm.ES256);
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
                provider.keysUrl(),
                "wadi.auth.issuer",
                IdentityProvider.ISSUER,
                "wadi.auth.audience",
                IdentityProvider.AUDIENCE);
    }

    @AfterAll
    static void stop() {
        node.close();
        nats.close();
        provider.close();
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
        assertRoundTrip(transport, tenant, provider.token(tenant, "publish subscribe"));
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
}
