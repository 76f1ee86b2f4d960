package dev.wadi.publish;

import static dev.wadi.fuzz.Fuzz.unlessRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.auth.Caller;
import dev.wadi.event.Event;
import dev.wadi.event.EventParser;
import dev.wadi.fuzz.Fuzz;
import dev.wadi.fuzz.Sample;
import dev.wadi.log.Entry;
import dev.wadi.log.Outgoing;
import dev.wadi.log.Subjects;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;
import org.junit.jupiter.api.Test;

/** Binary mode, and the other headers of a publish. */
class HeadersPropertyTest {
    private static final Decoder DECODER = new Decoder(new EventParser(200, 1000));

    @Test
    void headersBecomeAttributesAndTheBodyKeepsItsBytes() {
        Fuzz.always(1000, dice -> {
            Sample sample = new Sample(dice);
            boolean text = dice.oneIn(2);
            String type = text ? "text/plain" : "application/octet-stream";
            byte[] body = text ? dice.name().getBytes(UTF_8) : dice.damage(dice.bytes(30));
            Map<String, Object> headers = inAnyCase(sample.headers());
            headers.put("Content-Type", type);

            Event sent = DECODER.decode(headers, body).events().get(0);

            Event stored = EventParser.ACCEPTED.structured(sent.toJson());
            sample.attributes().replaceAll((name, value) -> value.toString());
            sample.attributes().put("datacontenttype", type);
            assertThat(stored.attributes()).isEqualTo(sample.attributes());
            assertThat(stored.data() == null ? new byte[0] : stored.data().toBytes(type))
                    .isEqualTo(body);
        });
    }

    @Test
    void damagedHeadersAreRefusedOrGiveAnEventThatIsSafeToStore() {
        Fuzz.bothWays(3000, dice -> {
            Sample sample = new Sample(dice);
            Map<String, Object> headers = inAnyCase(sample.headers());
            headers.putAll(sample.otherHeaders());
            String name = dice.pick(List.copyOf(headers.keySet()));
            switch (dice.below(6)) {
                case 0 -> headers.put(dice.damage(name), headers.remove(name));
                case 1 -> headers.put(name, List.of(headers.get(name), dice.text()));
                default -> headers.put(name, dice.damage((String) headers.get(name)));
            }
            Outgoing sealed = unlessRefused(() -> {
                Publication publication = DECODER.decode(headers, "{\"a\":1}".getBytes(UTF_8));
                Event stamped = Caller.trusted("acme", null, null)
                        .stamp(publication.events().get(0));
                publication.seal(0, stamped, new Subjects("e"));
                return (stamped.isTransient() ? publication.toSend() : publication.toStore()).get(0);
            });
            if (sealed == null) {
                return false;
            }
            assertThat(EventParser.ACCEPTED.structured(sealed.json()).attributes())
                    .isEqualTo(sealed.event().attributes())
                    .containsEntry("customerid", "acme");
            for (String stored : Entry.Headers.NAMES) {
                assertThat(String.valueOf(sealed.headers().get(stored)))
                        .matches("[ -~]+")
                        .doesNotContain("Nats-");
            }
            return true;
        });
    }

    private static Map<String, Object> inAnyCase(Map<String, String> headers) {
        Map<String, Object> copy = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);
        copy.putAll(headers);
        return copy;
    }
}
