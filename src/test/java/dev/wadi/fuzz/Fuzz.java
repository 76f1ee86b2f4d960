package dev.wadi.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.event.Rejection;
import java.net.URLDecoder;
import java.time.Duration;
import java.util.concurrent.CompletionException;
import java.util.function.Supplier;

/**
 * Runs a property on seeded input: for a few rounds, or for {@code -Dfuzz.seconds}. Each round has a seed of its own,
 * counted up from {@code -Dfuzz.seed}, so a failure names the seed that repeats it in the first round.
 */
public final class Fuzz {
    private static final long FIRST_SEED = Long.getLong("fuzz.seed", 1);
    private static final Duration TIME = Duration.ofSeconds(Long.getLong("fuzz.seconds", 0));

    private Fuzz() {}

    public interface Property {
        void check(Dice dice) throws Exception;
    }

    public interface Trial {
        boolean check(Dice dice) throws Exception;
    }

    public static void always(int rounds, Property property) {
        run(rounds, dice -> {
            property.check(dice);
            return true;
        });
    }

    /** For a property with two outcomes, such as read and refused. Input that hardly reaches one of them proves little. */
    public static void bothWays(int rounds, Trial trial) {
        assertThat(run(rounds, trial)).as("the share of the first outcome").isBetween(0.02, 0.98);
    }

    /** What a parser gives, or null if it refuses clearly. Any other exception passes, and fails the test. */
    public static <T> T unlessRefused(Supplier<T> parser) {
        try {
            return parser.get();
        } catch (Rejection | CompletionException e) {
            if (!((e instanceof Rejection ? e : e.getCause()) instanceof Rejection refusal)) {
                throw e;
            }
            assertThat(refusal.reason().status()).as(refusal.getMessage()).isBetween(400, 499);
            assertClear(refusal.getMessage());
            return null;
        }
    }

    /** A refusal is one short line of whole characters, for a person who does not know Wadi's libraries. */
    public static void assertClear(String message) {
        assertThat(message)
                .hasSizeBetween(15, 600)
                .doesNotContainPattern("[\\p{Cc}\\p{Cs}]|Exception|java\\.|Feature|\\[Source");
    }

    /** Text as the bytes that carry it, one character for each. */
    public static String wire(String text) {
        return new String(text.getBytes(UTF_8), ISO_8859_1);
    }

    /** The JDK's reading of percent-encoded bytes, to judge Wadi's by. */
    public static String percentDecoded(String wire) {
        return new String(
                URLDecoder.decode(wire.replace("+", "%2B"), ISO_8859_1).getBytes(ISO_8859_1), UTF_8);
    }

    private static double run(int rounds, Trial trial) {
        long end = System.nanoTime() + TIME.toNanos();
        long round = 0;
        long firstOutcome = 0;
        for (; round < rounds || System.nanoTime() - end < 0; round++) {
            Dice dice = new Dice(FIRST_SEED + round);
            try {
                firstOutcome += trial.check(dice) ? 1 : 0;
            } catch (Exception | AssertionError e) {
                throw new AssertionError(
                        "With -Dfuzz.seed=" + (FIRST_SEED + round) + ": "
                                + e.toString().replace('\n', ' ') + dice.lastDamaged(),
                        e);
            }
        }
        System.out.printf("%d rounds, %d with the first outcome%n", round, firstOutcome);
        return (double) firstOutcome / round;
    }
}
