package dev.wadi.auth;

import com.nimbusds.jose.JOSEException;
import com.nimbusds.jose.JOSEObjectType;
import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.KeySourceException;
import com.nimbusds.jose.jwk.JWK;
import com.nimbusds.jose.jwk.JWKSet;
import com.nimbusds.jose.jwk.source.JWKSource;
import com.nimbusds.jose.jwk.source.JWKSourceBuilder;
import com.nimbusds.jose.jwk.source.RateLimitReachedException;
import com.nimbusds.jose.proc.BadJOSEException;
import com.nimbusds.jose.proc.DefaultJOSEObjectTypeVerifier;
import com.nimbusds.jose.proc.JWSVerificationKeySelector;
import com.nimbusds.jose.proc.SecurityContext;
import com.nimbusds.jose.util.DefaultResourceRetriever;
import com.nimbusds.jose.util.Resource;
import com.nimbusds.jwt.JWTClaimsSet;
import com.nimbusds.jwt.proc.DefaultJWTClaimsVerifier;
import com.nimbusds.jwt.proc.DefaultJWTProcessor;
import dev.wadi.event.Patterns;
import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import java.io.IOException;
import java.net.URL;
import java.text.ParseException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Checks an identity provider's JWTs against its published keys. Only RSA and EC signatures count. */
public final class JwtVerifier {
    private static final Logger LOG = LoggerFactory.getLogger(JwtVerifier.class);
    private static final int FETCH_TIMEOUT_MILLIS = 3000;
    private static final int MAX_KEY_SET_BYTES = 1 << 20;

    /** Which claim holds which part of a {@link Caller}. */
    public record Claims(
            String tenant,
            String user,
            String project,
            String identity,
            String scope,
            String types,
            String resources) {}

    private final DefaultJWTProcessor<SecurityContext> processor = new DefaultJWTProcessor<>();
    private final Claims names;
    private volatile boolean providerDown;

    public JwtVerifier(URL keys, String issuer, String audience, Claims names) {
        this.names = names;
        Set<JWSAlgorithm> algorithms = new HashSet<>(JWSAlgorithm.Family.RSA);
        algorithms.addAll(JWSAlgorithm.Family.EC);
        JWKSource<SecurityContext> cached = JWKSourceBuilder.create(keys, this::fetch)
                .refreshAheadCache(false)
                .outageTolerant(true)
                .build();
        processor.setJWSKeySelector(new JWSVerificationKeySelector<>(algorithms, (selector, context) -> {
            List<JWK> found = cached.get(selector, context);
            if (found.isEmpty() && providerDown) {
                throw new KeySourceException("the last fetch failed, and no cached key fits");
            }
            return found;
        }));
        processor.setJWSTypeVerifier(
                new DefaultJOSEObjectTypeVerifier<>(JOSEObjectType.JWT, new JOSEObjectType("at+jwt"), null));
        processor.setJWTClaimsSetVerifier(new DefaultJWTClaimsVerifier<>(
                audience, new JWTClaimsSet.Builder().issuer(issuer).build(), Set.of("exp", names.tenant())));
    }

    /** An answer that is no key set, such as a proxy's page, is an outage too. */
    private Resource fetch(URL url) throws IOException {
        boolean failed = true;
        try {
            Resource keySet = new DefaultResourceRetriever(
                            FETCH_TIMEOUT_MILLIS, FETCH_TIMEOUT_MILLIS, MAX_KEY_SET_BYTES)
                    .retrieveResource(url);
            JWKSet.parse(keySet.getContent());
            failed = false;
            return keySet;
        } catch (ParseException | RuntimeException e) {
            throw new IOException("the answer is not a key set", e);
        } finally {
            providerDown = failed;
        }
    }

    /** Blocks while it fetches keys. */
    Caller verify(String token) {
        try {
            JWTClaimsSet claims = processor.process(token, null);
            String tenant = text(claims, names.tenant());
            if (tenant == null || claims.getExpirationTime() == null) {
                throw refused("it needs both '" + names.tenant() + "' and 'exp'");
            }
            return new Caller(
                    tenant,
                    text(claims, names.user()),
                    text(claims, names.project()),
                    text(claims, names.identity()),
                    claims.getExpirationTime().toInstant(),
                    scopes(claims),
                    patterns(claims, names.types()),
                    patterns(claims, names.resources()));
        } catch (KeySourceException e) {
            if (e instanceof RateLimitReachedException && !providerDown) {
                throw refused("the identity provider has no key with its 'kid'");
            }
            LOG.warn("Cannot fetch the keys at wadi.auth.jwks-url: {}", e.getMessage());
            throw new Rejection(Reason.UNAVAILABLE, "The identity provider's keys cannot be fetched. Try again.");
        } catch (BadJOSEException e) {
            throw refused(String.valueOf(e.getMessage()));
        } catch (Rejection e) {
            throw new Rejection(Reason.UNAUTHENTICATED, e.getMessage());
        } catch (ParseException | JOSEException | RuntimeException e) {
            throw refused("it is malformed, or a claim has the wrong type");
        }
    }

    private Set<Scope> scopes(JWTClaimsSet claims) throws ParseException {
        List<String> scopes = claims.getClaim(names.scope()) instanceof String text
                ? List.of(text.split("[, ]"))
                : claims.getStringListClaim(names.scope());
        return scopes == null ? Set.of() : Scope.among(scopes);
    }

    private static Patterns patterns(JWTClaimsSet claims, String name) throws ParseException {
        return claims.getClaim(name) instanceof List
                ? Patterns.of(claims.getStringListClaim(name))
                : SasToken.patterns(claims.getStringClaim(name));
    }

    private static @Nullable String text(JWTClaimsSet claims, String name) throws ParseException {
        return claims.getClaim(name) instanceof Long number ? number.toString() : claims.getStringClaim(name);
    }

    private static Rejection refused(String why) {
        return new Rejection(Reason.UNAUTHENTICATED, "The JWT is not valid: " + why + ".");
    }
}
