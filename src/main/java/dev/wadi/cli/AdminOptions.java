package dev.wadi.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.auth.Caller;
import dev.wadi.auth.SasToken;
import dev.wadi.auth.Scope;
import dev.wadi.event.Json;
import dev.wadi.event.Patterns;
import dev.wadi.settings.Key;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command reaches the admin API. */
final class AdminOptions {
    @Option(
            names = "--url",
            defaultValue = "${env:WADI_ADMIN_URL}",
            description = "A gateway's internal port. Default: WADI_ADMIN_URL, else this one's.")
    @Nullable
    String url;

    @Option(
            names = "--token",
            defaultValue = "${env:WADI_ADMIN_TOKEN}",
            description = "With the scope admin. Default: WADI_ADMIN_TOKEN, else one signed with the local key.")
    @Nullable
    String token;

    private @Nullable HttpClient client;

    JsonNode json(String method, String path) throws IOException, InterruptedException {
        return Json.MAPPER.readTree(send(method, path));
    }

    /** @param path behind /api/admin/ */
    String send(String method, String path) throws IOException, InterruptedException {
        if (client == null) {
            client = GatewayOptions.client();
        }
        if (url == null) {
            url = "http://127.0.0.1:" + Main.settings().get(Key.INTERNAL_PORT);
        }
        if (token == null) {
            Instant expiry = Instant.now().plus(Duration.ofDays(1));
            token = SasToken.sign(
                    new Caller("admin", null, null, null, expiry, Set.of(Scope.ADMIN), Patterns.ANY, Patterns.ANY),
                    DevKey.find(Main.settings()));
        }
        HttpRequest request = HttpRequest.newBuilder(URI.create(url.replaceFirst("/+$", "") + "/api/admin/" + path))
                .timeout(Duration.ofSeconds(30))
                .header("Authorization", "Bearer " + token.strip())
                .method(method, HttpRequest.BodyPublishers.noBody())
                .build();
        HttpResponse<String> answer;
        try {
            answer = client.send(request, HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw new IOException("Cannot reach " + url + ". Is that a running gateway's internal port?", e);
        }
        if (answer.statusCode() != 200) {
            throw GatewayOptions.refusal(answer.statusCode(), answer.body());
        }
        return answer.body();
    }
}
