package dev.wadi.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.auth.Caller;
import dev.wadi.auth.SasToken;
import dev.wadi.auth.Scope;
import dev.wadi.event.Json;
import dev.wadi.event.Patterns;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** How a command reaches the admin API. */
final class AdminOptions {
    @Mixin
    InternalPort port = new InternalPort();

    @Option(
            names = "--token",
            defaultValue = "${env:WADI_ADMIN_TOKEN}",
            description = "With the scope admin. Default: WADI_ADMIN_TOKEN, else one signed with the local key.")
    @Nullable
    String token;

    JsonNode json(String method, String path) throws IOException, InterruptedException {
        return Json.MAPPER.readTree(send(method, path));
    }

    /** @param path behind /api/admin/ */
    String send(String method, String path) throws IOException, InterruptedException {
        if (token == null) {
            Instant expiry = Instant.now().plus(Duration.ofDays(1));
            token = SasToken.sign(
                    new Caller("admin", null, null, null, expiry, Set.of(Scope.ADMIN), Patterns.ANY, Patterns.ANY),
                    DevKey.find(Main.settings()));
        }
        HttpResponse<String> answer =
                port.send(method, "/api/admin/" + path, "Authorization", "Bearer " + token.strip());
        if (answer.statusCode() != 200) {
            throw Failure.refusal(answer.statusCode(), answer.body());
        }
        return answer.body();
    }
}
