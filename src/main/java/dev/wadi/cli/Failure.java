package dev.wadi.cli;

import dev.wadi.event.Json;
import dev.wadi.settings.BadSetting;
import java.io.IOException;
import java.net.URI;
import javax.net.ssl.SSLHandshakeException;
import org.jspecify.annotations.Nullable;

/** Why a command failed, with the exit code that tells a script what to do about it. */
final class Failure extends IOException {
    static final int OTHER = 1;
    static final int USAGE = 2;
    static final int UNAVAILABLE = 3;
    static final int DENIED = 4;
    static final int INCOMPLETE = 5;

    private final int code;

    Failure(int code, String message) {
        super(message);
        this.code = code;
    }

    static int exitCode(Throwable failure) {
        if (failure instanceof Failure known) {
            return known.code;
        }
        return failure instanceof IllegalArgumentException || failure instanceof BadSetting ? USAGE : OTHER;
    }

    /** What a problem answer says. */
    static Failure refusal(int status, @Nullable Object body) {
        String detail;
        try {
            detail = Json.MAPPER.readTree(String.valueOf(body)).path("detail").asText();
        } catch (IOException notAProblem) {
            detail = "";
        }
        return new Failure(codeOf(status), "The gateway answered " + status + ". " + detail);
    }

    static int codeOf(int httpStatus) {
        return switch (httpStatus) {
            case 401, 403 -> DENIED;
            case 429, 502, 503, 504 -> UNAVAILABLE;
            default -> OTHER;
        };
    }

    static Failure unreachable(URI url, Throwable cause) {
        String what = "Cannot reach " + url + (cause.getMessage() == null ? "" : " (" + cause.getMessage() + ")");
        return cause instanceof SSLHandshakeException
                ? new Failure(OTHER, what + ". Use the name in its certificate, and name its authority with --ca.")
                : new Failure(UNAVAILABLE, what + ". Is the gateway running?");
    }

    Failure withMessage(String message) {
        return new Failure(code, message);
    }
}
