package dev.wadi.client;

import static java.nio.charset.StandardCharsets.UTF_8;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.event.Json;
import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import java.io.IOException;
import java.net.http.HttpResponse;
import java.net.http.WebSocketHandshakeException;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Turns what the gateway, a proxy or the network answers back into the {@link Rejection} that the direct path throws. */
final class Refusals {
    private static final Set<String> PROBLEM_MEMBERS = Set.of("type", "title", "status", "detail");
    private static final Pattern HUB_ERROR = Pattern.compile("(?s)4(\\d{3}): (.*)");

    private Refusals() {}

    /** A missing node for what is not JSON, such as a proxy's error page. */
    static JsonNode json(byte[] body) {
        try {
            return Json.MAPPER.readTree(body);
        } catch (IOException e) {
            return Json.MAPPER.missingNode();
        }
    }

    static Rejection ofProblem(int status, JsonNode problem) {
        Map<String, String> details = new HashMap<>();
        problem.properties().stream()
                .filter(member -> !PROBLEM_MEMBERS.contains(member.getKey()))
                .forEach(
                        member -> details.put(member.getKey(), member.getValue().asText()));
        return new Rejection(
                reason(status),
                problem.path("detail").asText("The gateway's address answered " + status + "."),
                details);
    }

    /** A hub's error starts with its close code. */
    static Rejection ofHub(String error) {
        Matcher parts = HUB_ERROR.matcher(error);
        return parts.matches()
                ? new Rejection(reason(Integer.parseInt(parts.group(1))), parts.group(2))
                : new Rejection(Reason.UNAVAILABLE, "The gateway ended the connection. " + error);
    }

    static Rejection of(Throwable failure) {
        Rejection rejection = Rejection.in(failure);
        if (rejection != null) {
            return rejection;
        }
        Throwable cause = failure instanceof CompletionException || failure instanceof ExecutionException
                ? failure.getCause()
                : failure;
        if (cause instanceof WebSocketHandshakeException refused) {
            HttpResponse<?> response = refused.getResponse();
            return ofProblem(
                    response.statusCode(), json(String.valueOf(response.body()).getBytes(UTF_8)));
        }
        return new Rejection(
                Reason.UNAVAILABLE, "The gateway did not answer (" + cause + "). Check its URL, or retry.");
    }

    /** The JDK's own complaint about a header would quote the token. */
    static String bearer(String token) {
        String bare = token.strip();
        if (bare.isEmpty() || !bare.chars().allMatch(c -> c >= ' ' && c <= '~')) {
            throw new Rejection(
                    Reason.UNAUTHENTICATED, "The token is empty or is not printable ASCII. Check its source.");
        }
        return "Bearer " + bare;
    }

    private static Reason reason(int status) {
        return Arrays.stream(Reason.values())
                .filter(reason -> reason.status() == status)
                .findFirst()
                .orElse(status >= 502 ? Reason.UNAVAILABLE : Reason.FAILED);
    }
}
