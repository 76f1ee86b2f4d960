package dev.wadi.bench;

import static dev.wadi.testing.Programs.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.JWSHeader;
import com.nimbusds.jose.crypto.RSASSASigner;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.RSAKey;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.SignedJWT;
import com.sun.net.httpserver.HttpServer;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.time.Instant;
import java.util.Map;

/** Signs JWTs with RS256, and serves its key on loopback. */
final class IdentityProvider implements AutoCloseable {
    private static final String ISSUER = "https://issuer.example";
    private static final String AUDIENCE = "wadi";

    private final RSAKey key = new RSAKeyGenerator(2048).keyID("bench").generate();
    private final HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);

    IdentityProvider() throws Exception {
        byte[] keys = new JWKSet(key.toPublicJWK()).toString().getBytes(UTF_8);
        server.createContext("/keys", exchange -> {
            exchange.sendResponseHeaders(200, keys.length);
            exchange.getResponseBody().write(keys);
            exchange.close();
        });
        server.start();
    }

    /** What makes a gateway trust it. */
    Map<String, String> settings() {
        return Map.of(
                "WADI_AUTH_JWKS_URL", "http://127.0.0.1:" + server.getAddress().getPort() + "/keys",
                "WADI_AUTH_ISSUER", ISSUER,
                "WADI_AUTH_AUDIENCE", AUDIENCE);
    }

    String token(String tenant) {
        SignedJWT token = new SignedJWT(
                new JWSHeader.Builder(JWSAlgorithm.RS256).keyID(key.getKeyID()).build(),
                new JWTClaimsSet.Builder()
                        .issuer(ISSUER)
                        .audience(AUDIENCE)
                        .claim("exp", Instant.now().plusSeconds(3600).getEpochSecond())
                        .claim("cid", tenant)
                        .claim("scope", "publish")
                        .build());
        return unchecked(() -> {
            token.sign(new RSASSASigner(key));
            return token.serialize();
        });
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
