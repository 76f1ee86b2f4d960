package dev.wadi;

import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wadi.testing.Api;
import dev.wadi.testing.Certificates;
import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Node;
import dev.wadi.testing.Programs;
import io.nats.client.NKey;
import io.nats.client.support.JwtUtils;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.SecureRandom;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("jetstream")
class NatsAccessTest {
    @Test
    void passwordsAndTokensAreUsedAndNeverShown() {
        try (NatsServer nats = new NatsServer("authorization { user: u, password: \"p@ss:/\" }")) {
            assertWorks(new Node(nats, "wadi.nats.user", "u", "wadi.nats.password", "p@ss:/"));
            assertThatThrownBy(() -> new Node(nats, "wadi.nats.user", "u", "wadi.nats.password", "mistaken"))
                    .hasMessageContaining("credentials")
                    .hasMessageNotContaining("mistaken");
        }
        try (NatsServer nats = new NatsServer("authorization { token: right }")) {
            assertWorks(new Node(nats, "wadi.nats.token", "right"));
            assertThatThrownBy(() -> new Node(nats)).hasMessageContaining("credentials");
        }
    }

    @Test
    void aCredentialsFileSignsInToAnOperatorsAccount() throws Exception {
        NKey operator = NKey.createOperator(new SecureRandom());
        NKey account = NKey.createAccount(new SecureRandom());
        NKey system = NKey.createAccount(new SecureRandom());
        NKey user = NKey.createUser(new SecureRandom());
        String limits = "'type':'account','limits':{'subs':-1,'conn':-1,'data':-1,'payload':-1";
        String storage = ",'mem_storage':-1,'disk_storage':-1,'streams':-1,'consumer':-1}";
        Path file = Files.writeString(
                Programs.scratch("creds").resolve("user.creds"),
                String.format(
                        JwtUtils.NATS_USER_JWT_FORMAT,
                        JwtUtils.issueUserJWT(account, id(account), id(user)),
                        new String(user.getSeed())));
        try (NatsServer nats = new NatsServer(
                "operator: \"%s\"\nsystem_account: %s\nresolver: MEMORY\nresolver_preload { %2$s: \"%s\", %s: \"%s\" }"
                        .formatted(
                                jwt(operator, operator, "'type':'operator'"),
                                id(system),
                                jwt(operator, system, limits + "}"),
                                id(account),
                                jwt(operator, account, limits + storage)))) {
            assertWorks(new Node(nats, "wadi.nats.credentials", file.toString()));
            assertThatThrownBy(() -> new Node(nats)).hasMessageContaining("credentials");
        }
    }

    @Test
    void tlsChecksTheServersAuthorityAndNameAndShowsTheClientsCertificate() {
        Certificates tls = Certificates.forLocalhost();
        try (NatsServer nats =
                new NatsServer("tls { cert_file: \"%s\", key_file: \"%s\", ca_file: \"%1$s\", verify: true }"
                        .formatted(tls.cert(), tls.key()))) {
            String named = "tls://localhost:" + nats.port();
            assertWorks(secure(named, tls.cert(), tls));
            assertThatThrownBy(() -> secure(nats.url(), tls.cert(), tls))
                    .hasMessageContaining("No subject alternative");
            assertThatThrownBy(() -> new Node("wadi.nats.url", named)).hasMessageContaining("certification path");
        }
    }

    @Test
    void aGatewayOutlastsAServerThatRefusesItsToken() {
        assertOutlasts("authorization { token: mistaken }");
    }

    @Test
    void aGatewayOutlastsAServerThatAsksForTls() {
        Certificates tls = Certificates.forLocalhost();
        assertOutlasts("tls { cert_file: \"%s\", key_file: \"%s\" }".formatted(tls.cert(), tls.key()));
    }

    /** Restarts the server with a mistake in its configuration, and without it once each connection has failed often. */
    private static void assertOutlasts(String mistake) {
        String right = "authorization { token: right }";
        try (NatsServer nats = new NatsServer(right);
                Node node = new Node(nats, "wadi.nats.token", "right")) {
            nats.stop();
            nats.configure("debug: true\n" + mistake);
            nats.start();
            eventually()
                    .until(() -> Files.readAllLines(nats.logFile()).stream()
                                    .filter(line -> line.contains("Client connection closed"))
                                    .count()
                            >= 16);
            nats.stop();
            nats.configure(right);
            nats.start();

            eventually()
                    .until(() ->
                            node.internal(null).get("/observe/health/ready").status() == 200);
            Api tenant = node.newTenant();
            eventually().ignoreExceptions().untilAsserted(() -> tenant.store("a", "r"));
        }
    }

    private static Node secure(String url, String ca, Certificates own) {
        return new Node(
                "wadi.nats.url",
                url,
                "wadi.nats.tls.ca",
                ca,
                "wadi.nats.tls.cert",
                own.cert(),
                "wadi.nats.tls.key",
                own.key());
    }

    private static String id(NKey key) throws Exception {
        return new String(key.getPublicKey());
    }

    private static String jwt(NKey signer, NKey subject, String claims) throws Exception {
        String json = ("{'version':2," + claims + "}").replace('\'', '"');
        return JwtUtils.issueJWT(
                signer, id(subject), "test", null, JwtUtils.currentTimeSeconds(), id(signer), () -> json);
    }

    private static void assertWorks(Node node) {
        try (node) {
            node.newTenant().store("a", "r");
        }
    }
}
