package dev.wadi.web.signalr;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wadi.event.Rejection;
import dev.wadi.web.FilterParser;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.Random;
import java.util.concurrent.CompletionException;
import org.junit.jupiter.api.Test;

/** Whatever a client sends is understood or refused with a reason. */
class InputPropertyTest {
    private static final FilterParser FILTERS = new FilterParser(4096, Runnable::run);
    private static final List<String> CALLS = List.of(
            "{'type':1,'invocationId':'1','target':'Subscribe','arguments':[{'subscriptionId':'s','filter':{'types':['a'],"
                    + "'expression':'x = 1'},'condition':{'offset':300,'offsetPoint':7,'epoch':'e'}}]}",
            "{'type':1,'target':'Replay','arguments':[{'subscriptionId':'s','filter':{'sources':'/s'},'from':1,'to':'now'}]}");
    private static final List<String> VALUES = List.of(
            "null",
            "true",
            "-1",
            "1e400",
            "2.5",
            "99999999999999999999",
            "''",
            "'\\ud800'",
            "[]",
            "[[null]]",
            "{}",
            "[".repeat(2000),
            "\0\0\0",
            "\u00ff");

    @Test
    void messagesAreTheSameHoweverTheInputIsCut() {
        Random random = new Random(1);
        for (int round = 0; round < 2000; round++) {
            byte[] input = new byte[random.nextInt(400)];
            for (int i = 0; i < input.length; i++) {
                input[i] = random.nextInt(20) == 0 ? Records.SEPARATOR : (byte) random.nextInt(256);
            }
            Records records = new Records();
            List<String> found = new ArrayList<>();
            int start = 0;
            while (start < input.length) {
                int end = Math.min(input.length, start + random.nextInt(60));
                records.add(Arrays.copyOfRange(input, start, end));
                start = end;
                for (byte[] record = records.next(); record != null; record = records.next()) {
                    found.add(new String(record, ISO_8859_1));
                }
            }
            List<String> pieces = List.of(new String(input, ISO_8859_1).split("\u001e", -1));
            assertThat(found).isEqualTo(pieces.subList(0, pieces.size() - 1));
        }
    }

    @Test
    void messagesThatWaitAreBoundedEvenIfEmpty() {
        byte[] separators = new byte[100_000];
        Arrays.fill(separators, Records.SEPARATOR);
        assertThatThrownBy(() -> new Records().add(separators)).hasMessageContaining("Too many calls");
    }

    @Test
    void aDamagedCallIsUnderstoodOrRefused() {
        Random random = new Random(2);
        int understood = 0;
        int rounds = 20_000;
        for (int round = 0; round < rounds; round++) {
            String call = damage(CALLS.get(random.nextInt(CALLS.size())), random);
            try {
                Incoming message = Incoming.parse(call.replace('\'', '"').getBytes(ISO_8859_1));
                assertThat(message.invocationId()).isNotEqualTo("null");
                assertThatThrownBy(message::requireHandshake).isInstanceOf(Rejection.class);
                if (message.type() == Messages.INVOCATION) {
                    Order order = message.target().equals("Replay")
                            ? Order.replay(message.argument())
                            : Order.subscribe(message.argument());
                    order.parseFilter(FILTERS).join();
                    understood++;
                }
            } catch (Rejection | CompletionException e) {
                assertThat(Rejection.in(e)).as(call).isNotNull().hasMessageEndingWith(".");
            }
        }
        assertThat(understood).isBetween(rounds / 20, rounds / 2);
    }

    /** Swaps one value for another, or one stretch for a byte. */
    private static String damage(String call, Random random) {
        int at = random.nextInt(call.length());
        int colon = call.indexOf(':', at);
        if (colon > 0 && random.nextBoolean()) {
            String value = VALUES.get(random.nextInt(VALUES.size()));
            return call.substring(0, colon + 1)
                    + value
                    + call.substring(colon + 1).replaceFirst("^[^,}]*", "");
        }
        int end = Math.min(call.length(), at + random.nextInt(4));
        return call.substring(0, at) + (char) random.nextInt(256) + call.substring(end);
    }
}
