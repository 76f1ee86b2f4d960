package dev.wadi.auth;

import static dev.wadi.fuzz.Fuzz.unlessRefused;
import static dev.wadi.testing.Node.SECRET;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.event.Patterns;
import dev.wadi.fuzz.Dice;
import dev.wadi.fuzz.Fuzz;
import java.time.Instant;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

class SasTokenPropertyTest {
    @Test
    void aSignedTokenGivesItsCallerAndAnyChangeToItIsRefused() {
        try (Authenticator gate = new Authenticator(List.of("an older key", SECRET), null)) {
            Fuzz.always(2000, dice -> {
                Caller caller = caller(dice);
                String token = SasToken.sign(caller, SECRET);
                assertThat(gate.authenticate(token).join()).isEqualTo(caller);

                String changed = dice.damage(token);
                assertThat(unlessRefused(() -> gate.authenticate(changed).join()))
                        .isEqualTo(changed.equals(token) ? caller : null);
            });
        }
    }

    /** A signature keeps damage from the claims' parser, but not the mistakes of whoever holds the key. */
    @Test
    void damagedClaimsAreRefusedOrGiveACallerWhoseTenantIsTheOneWritten() {
        Fuzz.bothWays(3000, dice -> {
            String claims = dice.damage(SasToken.sign(caller(dice), SECRET).replaceFirst("&sig=.*", ""));
            Caller caller = unlessRefused(() -> SasToken.read(claims));
            if (caller != null) {
                List<String> written = Stream.of(claims.split("&"))
                        .filter(claim -> claim.startsWith("cid="))
                        .map(claim -> Fuzz.percentDecoded(claim.substring(4)))
                        .toList();
                assertThat(written).containsExactly(caller.tenant());
            }
            return caller != null;
        });
    }

    private static Caller caller(Dice dice) {
        return new Caller(
                dice.name(),
                dice.oneIn(2) ? null : dice.name() + "&cid=other&sig=",
                dice.oneIn(2) ? null : dice.name(),
                dice.oneIn(2) ? null : dice.name(),
                Instant.ofEpochSecond(40_000_000_000L + dice.below(1 << 30)),
                Stream.of(Scope.values()).filter(scope -> dice.oneIn(2)).collect(Collectors.toSet()),
                patterns(dice),
                patterns(dice));
    }

    private static Patterns patterns(Dice dice) {
        return dice.oneIn(2)
                ? Patterns.ANY
                : Patterns.of(Stream.generate(() -> dice.name().replace(',', '.') + dice.pick("", "*"))
                        .limit(dice.below(4))
                        .toList());
    }
}
