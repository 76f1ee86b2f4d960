package dev.wadi.cli;

import dev.wadi.auth.Caller;
import dev.wadi.auth.SasToken;
import dev.wadi.auth.Scope;
import dev.wadi.event.Patterns;
import dev.wadi.settings.Key;
import dev.wadi.settings.Settings;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command reaches a gateway's public port. */
final class GatewayOptions extends Remote {
    @Option(
            names = "--url",
            defaultValue = "${env:WADI_URL}",
            description = "The gateway. Default: WADI_URL, else this one's.")
    @Nullable
    String url;

    @Option(
            names = "--token",
            defaultValue = "${env:WADI_TOKEN}",
            description = "Default: WADI_TOKEN, else one signed for --tenant.")
    @Nullable
    String token;

    @Option(names = "--tenant", description = "Signs its own tokens for this tenant with the local key. Default: demo.")
    @Nullable
    String tenant;

    static String url(Settings settings, int port) {
        return (settings.get(Key.HTTP_TLS_CERT).isPresent() ? "https://localhost:" : "http://127.0.0.1:") + port;
    }

    @Override
    String base() {
        if (url == null) {
            Settings settings = Main.settings();
            url = url(settings, settings.get(Key.HTTP_PORT));
        }
        return url;
    }

    HttpResponse<String> publish(byte[] body, String... headers) throws IOException, InterruptedException {
        Stream<String> all = Stream.concat(Stream.of("Authorization", authorization()), Stream.of(headers));
        return send("POST", "/api/eventing/event", body, all.toArray(String[]::new));
    }

    boolean signsOwnTokens() {
        return token == null || tenant != null;
    }

    String authorization() throws IOException {
        if (token != null && tenant == null) {
            return "Bearer " + token.strip();
        }
        return "Bearer " + sign(tenant == null ? "demo" : tenant, DevKey.find(Main.settings()));
    }

    /** A token to publish and subscribe with, good for a day. */
    static String sign(String tenant, String key) {
        return sign(tenant, Scope.DEFAULT, key);
    }

    static String sign(String tenant, Set<Scope> scopes, String key) {
        Instant expiry = Instant.now().plus(Duration.ofDays(1));
        return SasToken.sign(new Caller(tenant, null, null, null, expiry, scopes, Patterns.ANY, Patterns.ANY), key);
    }
}
