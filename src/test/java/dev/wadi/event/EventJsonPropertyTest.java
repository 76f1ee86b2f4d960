package dev.wadi.event;

import static dev.wadi.fuzz.Fuzz.unlessRefused;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.core.JsonFactory;
import com.fasterxml.jackson.core.StreamReadConstraints;
import com.fasterxml.jackson.core.StreamReadFeature;
import com.fasterxml.jackson.databind.DeserializationFeature;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.wadi.fuzz.Fuzz;
import dev.wadi.fuzz.Sample;
import dev.wadi.log.Entry;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** Event JSON in its three forms, judged against a reader that builds a tree from characters. */
class EventJsonPropertyTest {
    private static final EventParser PARSER = new EventParser(200, 1000);
    private static final ObjectMapper TREES = new ObjectMapper(JsonFactory.builder()
                    .enable(StreamReadFeature.STRICT_DUPLICATE_DETECTION)
                    .streamReadConstraints(StreamReadConstraints.builder()
                            .maxNumberLength(Integer.MAX_VALUE)
                            .build())
                    .build())
            .enable(DeserializationFeature.FAIL_ON_TRAILING_TOKENS);

    @Test
    void everySpellingOfAnEventKeepsItsAttributesAndTheBytesOfItsData() {
        Fuzz.always(1000, dice -> {
            Sample sample = new Sample(dice);
            String mark = dice.oneIn(10) ? "\uFEFF" : "";
            assertIs(sample, PARSER.structured((mark + sample.structured()).getBytes(UTF_8)));

            Event completed =
                    PARSER.shortForm(sample.shortForm().getBytes(UTF_8)).list().get(0);
            sample.attributes().putIfAbsent("time", completed.get("time"));
            assertIs(sample, completed);
        });
    }

    @Test
    void aBatchGivesItsEventsInOrder() {
        Fuzz.always(200, dice -> {
            List<Sample> samples =
                    Stream.generate(() -> new Sample(dice)).limit(dice.below(6)).toList();
            String json = samples.stream().map(Sample::structured).collect(Collectors.joining(",", "[", "]"));

            List<Event> events = PARSER.batch(json.getBytes(UTF_8));

            assertThat(events).hasSameSizeAs(samples);
            for (int i = 0; i < samples.size(); i++) {
                assertIs(samples.get(i), events.get(i));
            }
        });
    }

    @Test
    void damagedJsonIsRefusedOrReadAsAnyOtherReaderWould() {
        Fuzz.bothWays(4000, dice -> {
            byte[] json = dice.damage(new Sample(dice).structured().getBytes(UTF_8));
            Event event = unlessRefused(() -> PARSER.structured(json));
            if (event == null) {
                return false;
            }
            JsonNode sent = tree(json);
            JsonNode stored = assertStorable(event);
            assertThat(stored.get("data")).isEqualTo(sent.get("data"));
            event.attributes()
                    .keySet()
                    .forEach(name -> assertThat(stored.get(name)).isEqualTo(sent.get(name)));
            return true;
        });
    }

    @Test
    void aDamagedBatchOrShortFormIsRefusedOrCanBeStored() {
        Fuzz.bothWays(2000, dice -> {
            boolean strict = dice.oneIn(3);
            String first = strict ? new Sample(dice).structured() : new Sample(dice).shortForm();
            String text = strict || dice.oneIn(2) ? "[" + first + "," + new Sample(dice).structured() + "]" : first;
            byte[] json = dice.damage(text.getBytes(UTF_8));
            List<Event> events = unlessRefused(
                    () -> strict ? PARSER.batch(json) : PARSER.shortForm(json).list());
            if (events == null) {
                return false;
            }
            assertThat(events).hasSize(tree(json).isArray() ? tree(json).size() : 1);
            for (Event event : events) {
                assertStorable(event);
            }
            return true;
        });
    }

    /** Other programs write to the log too, and their offsets and epochs must not get through. */
    @Test
    void whateverIsReadFromTheLogIsDeliveredAsOneLineWithItsOwnPlace() {
        Fuzz.bothWays(2000, dice -> {
            Sample sample = new Sample(dice);
            sample.attributes().put(dice.pick("offset", "epoch", "customerid"), dice.name());
            byte[] whole = sample.structured().getBytes(UTF_8);
            byte[] json = dice.oneIn(4) ? whole : dice.damage(whole);
            Event event = unlessRefused(() -> EventParser.ACCEPTED.structured(json));
            if (event == null) {
                return false;
            }
            Map<String, Object> expected = new HashMap<>(event.attributes());
            expected.putAll(Map.of("offset", "42", "epoch", "e"));

            Event placed = Entry.of("e", 42, event, name -> null).event();
            byte[] delivered = placed.toJson();

            assertThat(placed.source()).isEqualTo(event.source());
            assertThat(placed.attributes()).isEqualTo(expected);
            assertThat(Entry.unstamped(placed).toJson())
                    .isEqualTo(Entry.unstamped(event).toJson());
            assertThat(characters(delivered)).doesNotContain("\n", "\r");
            assertThat(EventParser.ACCEPTED.structured(delivered).attributes()).isEqualTo(expected);
            return true;
        });
    }

    @Test
    void aSourceOfAnyLengthIsReadFromTheWrittenText() {
        for (int length = 0; length < 300; length++) {
            String source = "/" + "s".repeat(length);
            Event written = WrittenEvent.of(
                    ShortForm.complete(new HashMap<>(Map.of("type", "source", "source", source)), null));
            assertThat(List.of(written.source(), written.source())).containsOnly(source);
        }
    }

    private static void assertIs(Sample sample, Event event) throws IOException {
        assertThat(event.attributes()).isEqualTo(sample.attributes());
        assertStorable(event);
        if (sample.storedData() == null) {
            assertThat(event.data()).isNull();
        } else {
            assertThat(characters(event.toJson())).containsAnyOf(sample.storedData() + "}", sample.storedData() + ",");
        }
    }

    /** One line of JSON, which reads back as itself. */
    private static JsonNode assertStorable(Event event) throws IOException {
        byte[] json = event.toJson();
        assertThat(characters(json)).doesNotContain("\n", "\r");
        Event again = EventParser.ACCEPTED.structured(json);
        assertThat(again.attributes()).isEqualTo(event.attributes());
        assertThat(again.toJson()).isEqualTo(json);
        return tree(json);
    }

    private static JsonNode tree(byte[] json) throws IOException {
        return TREES.readTree(characters(json).replaceFirst("^\uFEFF", ""));
    }

    /** Fails on anything but UTF-8. */
    private static String characters(byte[] bytes) throws IOException {
        return UTF_8.newDecoder().decode(ByteBuffer.wrap(bytes)).toString();
    }
}
