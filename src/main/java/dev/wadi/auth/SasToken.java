package dev.wadi.auth;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wadi.event.Patterns;
import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import dev.wadi.event.Text;
import java.security.GeneralSecurityException;
import java.security.MessageDigest;
import java.time.DateTimeException;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.stream.Collectors;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;

/** Shared-access-signature tokens: {@code cid=…&ex=…&sig=…}. No message here repeats any part of a token. */
public final class SasToken {
    private static final String SIGNATURE = "&sig=";
    private static final String HMAC = "HmacSHA256";

    private SasToken() {}

    public static String sign(Caller caller, String secret) {
        StringJoiner claims = new StringJoiner("&");
        add(claims, "cid", caller.tenant());
        add(claims, "uid", caller.user());
        add(claims, "pid", caller.project());
        add(claims, "iid", caller.identity());
        add(claims, "ex", Long.toString(caller.expiry().getEpochSecond()));
        add(
                claims,
                "scope",
                caller.scopes().stream().sorted().map(Scope::toString).collect(Collectors.joining(",")));
        add(claims, "types", written(caller.types()));
        add(claims, "resources", written(caller.resources()));
        return claims + SIGNATURE + signature(claims.toString(), secret);
    }

    /** The caller, if one of the secrets signed the token. Its expiry is not checked here. */
    static Caller verify(String token, List<String> secrets) {
        int end = token.lastIndexOf(SIGNATURE);
        if (end < 0) {
            throw refused("it has no 'sig'. In a URL, percent-encode the whole token; in a shell, quote it");
        }
        String claims = token.substring(0, end);
        byte[] given = token.substring(end + SIGNATURE.length()).getBytes(UTF_8);
        if (secrets.stream()
                .noneMatch(
                        s -> MessageDigest.isEqual(given, signature(claims, s).getBytes(UTF_8)))) {
            throw refused("its signature matches no key in wadi.auth.secret");
        }
        return read(claims);
    }

    /** What a token claims, with neither its signature nor its expiry checked. */
    public static Caller read(String token) {
        try {
            Map<String, String> claims = claims(token);
            String tenant = claims.get("cid");
            String expiry = claims.get("ex");
            if (tenant == null || expiry == null) {
                throw refused("it needs both 'cid' and 'ex'");
            }
            String scopes = claims.get("scope");
            return new Caller(
                    tenant,
                    present(claims.get("uid")),
                    present(claims.get("pid")),
                    present(claims.get("iid")),
                    Instant.ofEpochSecond(Long.parseLong(expiry)),
                    scopes == null ? Scope.DEFAULT : Scope.among(List.of(scopes.split("[, ]"))),
                    patterns(claims.get("types")),
                    patterns(claims.get("resources")));
        } catch (NumberFormatException | DateTimeException e) {
            throw refused("'ex' must be a time in Unix seconds");
        } catch (Rejection e) {
            throw new Rejection(Reason.UNAUTHENTICATED, e.getMessage());
        }
    }

    static Patterns patterns(@Nullable String commaList) {
        if (commaList == null) {
            return Patterns.ANY;
        }
        return Patterns.of(commaList.isEmpty() ? List.of() : List.of(commaList.split(",")));
    }

    private static Map<String, String> claims(String token) {
        Map<String, String> claims = new HashMap<>();
        for (String pair : token.split("&", -1)) {
            String[] parts = pair.split("=", 2);
            if (parts.length < 2 || claims.put(parts[0], Text.percentDecode(parts[1], "token")) != null) {
                throw refused("each claim must appear once, as name=value");
            }
        }
        return claims;
    }

    private static @Nullable String present(@Nullable String value) {
        return value == null || value.isEmpty() ? null : value;
    }

    private static @Nullable String written(Patterns patterns) {
        if (patterns.list().stream().anyMatch(pattern -> pattern.contains(","))) {
            throw Rejection.invalid("token", "A SAS token cannot list a type or resource that contains a comma.");
        }
        return patterns.isAny() ? null : String.join(",", patterns.list());
    }

    private static void add(StringJoiner claims, String name, @Nullable String value) {
        if (value != null) {
            claims.add(name + "=" + Text.percentEncode(value));
        }
    }

    private static String signature(String claims, String secret) {
        try {
            Mac mac = Mac.getInstance(HMAC);
            mac.init(new SecretKeySpec(secret.getBytes(UTF_8), HMAC));
            return Base64.getUrlEncoder().withoutPadding().encodeToString(mac.doFinal(claims.getBytes(UTF_8)));
        } catch (GeneralSecurityException e) {
            throw new IllegalStateException("Every Java runtime has " + HMAC, e);
        }
    }

    private static Rejection refused(String why) {
        return new Rejection(Reason.UNAUTHENTICATED, "The SAS token is not valid: " + why + ".");
    }
}
