package dev.wadi.auth;

import com.github.benmanes.caffeine.cache.Cache;
import com.github.benmanes.caffeine.cache.Caffeine;
import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** Turns a token of either kind into a caller, without blocking. */
public final class Authenticator implements AutoCloseable {
    private static final int MAX_WAITING_JWTS = 10_000;
    private static final int MAX_CACHED_TOKEN_CHARS = 8 << 20;

    private final List<String> secrets;
    private final @Nullable JwtVerifier jwts;

    /** A signature is checked once a minute; the expiry on every use. */
    private final Cache<String, Caller> verified = Caffeine.newBuilder()
            .executor(Runnable::run)
            .maximumWeight(MAX_CACHED_TOKEN_CHARS)
            .<String, Caller>weigher((token, caller) -> token.length() + 256)
            .expireAfterWrite(Duration.ofMinutes(1))
            .build();

    private final ThreadPoolExecutor jwtThreads = new ThreadPoolExecutor(
            2,
            2,
            0,
            TimeUnit.SECONDS,
            new ArrayBlockingQueue<>(MAX_WAITING_JWTS),
            task -> new Thread(task, "wadi-jwt"),
            (task, pool) -> {
                throw new Rejection(Reason.OVERLOADED, "Too many JWTs are waiting to be checked. Try again.");
            });

    public Authenticator(List<String> secrets, @Nullable JwtVerifier jwts) {
        this.secrets = secrets;
        this.jwts = jwts;
    }

    /** Completes at once unless the token is a JWT not seen lately. Fails with a {@link Rejection}. */
    public CompletableFuture<Caller> authenticate(@Nullable String token) {
        try {
            if (token == null || token.isBlank()) {
                throw new Rejection(
                        Reason.UNAUTHENTICATED,
                        "There is no token. Send one as 'Authorization: Bearer <token>' or as ?access_token=.");
            }
            Caller known = verified.getIfPresent(token);
            if (known != null) {
                return CompletableFuture.completedFuture(known.requireUnexpired());
            }
            if (token.contains("=")) {
                return CompletableFuture.completedFuture(remember(token, SasToken.verify(token, secrets)));
            }
            JwtVerifier verifier = jwts;
            if (verifier == null) {
                throw new Rejection(
                        Reason.UNAUTHENTICATED,
                        "The token is not a SAS token, and JWTs are off until wadi.auth.jwks-url is set.");
            }
            return CompletableFuture.supplyAsync(() -> remember(token, verifier.verify(token)), jwtThreads);
        } catch (Rejection e) {
            return CompletableFuture.failedFuture(e);
        }
    }

    private Caller remember(String token, Caller caller) {
        verified.put(token, caller.requireUnexpired());
        return caller;
    }

    @Override
    public void close() {
        jwtThreads.shutdownNow();
    }
}
