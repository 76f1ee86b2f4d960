package dev.wadi.testing;

import static dev.wadi.testing.Programs.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.factories.DefaultJWSSignerFactory;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Map;

/** Signs JWTs, and serves its key on loopback. */
public final class IdentityProvider implements AutoCloseable {
    public static final String ISSUER = "https://issuer.example";
    public static final String AUDIENCE = "wadi";

    private final JWK key;
    private final JWSAlgorithm algorithm;
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    public IdentityProvider(JWK key, JWSAlgorithm algorithm) throws Exception {
        this.key = key;
        this.algorithm = algorithm;
        byte[] keys = new JWKSet(key.toPublicJWK()).toString().getBytes(UTF_8);
        server.createContext("/keys", exchange -> {
            exchange.sendResponseHeaders(200, keys.length);
            exchange.getResponseBody().write(keys);
            exchange.close();
        });
        server.start();
    }

    public String keysUrl() {
        return "http://127.0.0.1:" + server.getAddress().getPort() + "/keys";
    }

    /** What makes a gateway trust it. */
    public Map<String, String> settings() {
        return Map.of(
                "WADI_AUTH_JWKS_URL", keysUrl(),
                "WADI_AUTH_ISSUER", ISSUER,
                "WADI_AUTH_AUDIENCE", AUDIENCE);
    }

    public String token(String tenant) {
        return token(tenant, "publish");
    }

    public String token(String tenant, String scope) {
        SignedJWT token = new SignedJWT(
                new JWSHeader.Builder(algorithm).keyID(key.getKeyID()).build(),
                new JWTClaimsSet.Builder()
                        .issuer(ISSUER)
                        .audience(AUDIENCE)
                        .claim("exp", Instant.now().plusSeconds(3600).getEpochSecond())
                        .claim("cid", tenant)
                        .claim("scope", scope)
                        .build());
        return unchecked(() -> {
            token.sign(new DefaultJWSSignerFactory().createJWSSigner(key, algorithm));
            return token.serialize();
        });
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
