package dev.wadi.web;

import dev.wadi.auth.Authenticator;
import dev.wadi.auth.Caller;
import io.vertx.core.http.HttpHeaders;
import io.vertx.core.http.HttpServerRequest;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Finds a request's token in any of its three places, and has it checked. */
public final class Gate {
    public static final String TOKEN_PARAMETER = "access_token";

    private static final String BEARER = "Bearer ";

    private final Authenticator authenticator;
    private final String tokenHeader;

    public Gate(Authenticator authenticator, String tokenHeader) {
        this.authenticator = authenticator;
        this.tokenHeader = tokenHeader;
    }

    public CompletableFuture<Caller> authenticate(@Nullable String token) {
        return authenticator.authenticate(token == null ? null : token.strip());
    }

    public @Nullable String token(HttpServerRequest request) {
        String authorization = request.getHeader(HttpHeaders.AUTHORIZATION);
        if (authorization != null && authorization.regionMatches(true, 0, BEARER, 0, BEARER.length())) {
            return authorization.substring(BEARER.length());
        }
        String header = request.getHeader(tokenHeader);
        return header != null ? header : Requests.parameters(request).get(TOKEN_PARAMETER);
    }

    /** Whether a header or parameter may hold a credential, and so must go no further. */
    public boolean isSecret(String name) {
        return name.equalsIgnoreCase("Authorization")
                || name.equalsIgnoreCase("Proxy-Authorization")
                || name.equalsIgnoreCase("Cookie")
                || name.equalsIgnoreCase(tokenHeader)
                || name.equalsIgnoreCase(TOKEN_PARAMETER);
    }
}
