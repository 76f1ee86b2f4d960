package dev.wadi.redis;

import static java.nio.charset.StandardCharsets.UTF_8;

import io.vertx.core.net.KeyCertOptions;
import io.vertx.core.net.TrustOptions;
import io.vertx.redis.client.RedisOptions;
import java.net.URI;
import java.net.URLEncoder;
import org.jspecify.annotations.Nullable;

/**
 * Where a Redis server is and how to sign in to it. {@code rediss://} asks for TLS.
 *
 * @param trust null for the runtime's own authorities
 * @param identity this client's certificate, for a server that asks for one
 */
public record RedisAddress(
        URI url,
        @Nullable String user,
        @Nullable String password,
        @Nullable TrustOptions trust,
        @Nullable KeyCertOptions identity) {
    private static final int CONNECT_TIMEOUT_MILLIS = 3000;

    public boolean isTls() {
        return "rediss".equalsIgnoreCase(url.getScheme());
    }

    /** New options for {@code Redis.createClient}, to which the caller may add. */
    public RedisOptions options() {
        // The client takes a user name from the URL only, and knows the schemes in lower case only.
        String target = (isTls() ? "rediss:" : "redis:") + url.getRawSchemeSpecificPart();
        if (user != null) {
            target += (url.getRawQuery() == null ? "?user=" : "&user=") + URLEncoder.encode(user, UTF_8);
        }
        RedisOptions options = new RedisOptions().setConnectionString(target).setPassword(password);
        options.getNetClientOptions()
                .setConnectTimeout(CONNECT_TIMEOUT_MILLIS)
                .setSsl(isTls())
                .setHostnameVerificationAlgorithm("HTTPS")
                .setTrustOptions(trust)
                .setKeyCertOptions(identity);
        return options;
    }

    /** Without credentials. */
    @Override
    public String toString() {
        return url.getRawAuthority().replaceFirst(".*@", "");
    }
}
