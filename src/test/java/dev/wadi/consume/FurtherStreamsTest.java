package dev.wadi.consume;

import static dev.wadi.testing.Programs.eventually;
import static dev.wadi.testing.Programs.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wadi.Backends;
import dev.wadi.event.Event;
import dev.wadi.event.Filter;
import dev.wadi.log.Entry;
import dev.wadi.log.EventLog;
import dev.wadi.settings.Settings;
import dev.wadi.testing.NatsServer;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.CountDownLatch;
import org.junit.jupiter.api.RepeatedTest;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** Streams declared as {@code wadi.streams.NAME.*}. In these tests' settings, ENV stands for the environment. */
@Tag("jetstream")
class FurtherStreamsTest extends Fixture {
    private final NatsServer nats = NatsServer.shared();

    @Override
    protected EventLog open() {
        return open(new String[0]);
    }

    private EventLog open(String... lines) {
        Map<String, String> settings =
                new HashMap<>(Map.of("wadi.nats.url", nats.url(), "wadi.environment", environment));
        for (String line : lines) {
            String[] parts = line.replace("ENV", environment).split("=", 2);
            settings.put("wadi.streams." + parts[0], parts[1]);
        }
        return unchecked(() -> new Backends(new Settings(Path.of(""), settings), null).log());
    }

    private void declare(String... lines) {
        EventLog declared = open(lines);
        log.close();
        log = declared;
    }

    @Test
    void limitsKeepTheNewestEventsWhoeverHasReadThem() {
        declare("recent.subjects=ENV.>", "recent.max-events=2");
        List.of("a", "b", "c").forEach(this::send);

        assertThat(start("reader", from("recent", null), QUICK, SUCCEED)
                        .drained()
                        .offsets(2))
                .isEqualTo(range(2, 3));
        assertThat(held("recent")).isEqualTo(2);
    }

    @Test
    void interestKeepsAnEventUntilEveryConsumerHasSettledItAndNoneThatNobodyWants() {
        declare("news.subjects=ENV.>", "news.retention=interest");
        send("unwanted");
        eventually().until(() -> held("news") == 0);
        CountDownLatch release = new CountDownLatch(1);
        Running quick = start("quick", from("news", null), QUICK, SUCCEED);
        Running slow = start("slow", from("news", null), QUICK, (entry, attempt) -> release.await());

        send("wanted");

        assertThat(quick.drained().next().event().get("subject")).endsWith(".wanted");
        assertThat(held("news")).isEqualTo(1);
        release.countDown();
        eventually().until(() -> held("news") == 0);
        assertThat(slow.drained().losses).isEmpty();
    }

    @Test
    void aWorkQueueKeepsAnEventUntilItsOneConsumerHasSettledItAndRefusesMoreWhenFull() {
        declare("jobs.subjects=ENV.>", "jobs.retention=workqueue", "jobs.max-events=2");
        send("mail");
        send("print");
        assertThatThrownBy(() -> send("mail")).hasMessageContaining("maximum messages");

        Running mail = start("mail", from("jobs", environment + ".mail"), QUICK, SUCCEED);

        assertThat(mail.drained().entries).map(Entry::offset).containsExactly(1L);
        assertThat(held("jobs")).isEqualTo(1);
        assertThat(mail.losses).isEmpty();
        assertThatThrownBy(() -> start("all", from("jobs", null), QUICK, SUCCEED))
                .hasMessageContainingAll("work queue", "all overlaps", "[mail]");
        assertThatThrownBy(() -> start("wide", from("jobs", environment + ".*"), QUICK, SUCCEED))
                .hasMessageContainingAll("work queue", "wide overlaps");
        Selection discarding =
                new Selection("jobs", null, null, select(0, 0, "a", "b").filter(), 0, Selection.NEVER);
        assertThatThrownBy(() -> start("some", discarding, QUICK, SUCCEED)).hasMessageContaining("would destroy");
    }

    @Test
    void oneConsumerReadsTheLogAndAnotherStreamThroughAStreamSourcedFromBoth() {
        String[] streams = {"all.sources=log:events.ENV.*.a.>, side", "side.subjects=ENV.>"};
        if (nats.client().getServerInfo().isOlderThanVersion("2.10.14")) {
            assertThatThrownBy(() -> declare(streams)).hasMessageContaining("needs nats-server 2.10.14");
            return;
        }
        declare(streams);
        Running consumer = start("both", from("ALL", null), QUICK, SUCCEED);

        store("b", 1);
        store("a", 1);
        Entry copied = consumer.next();
        send("text");
        Entry wrapped = consumer.next();

        assertThat(List.of(copied.event().tenant(), copied.event().type())).containsExactly("acme", "a");
        assertThat(wrapped.event().toString()).contains("\"type\":\"nats.message\"", "\"data\":\"not an event\"");
        assertThat(held("all")).isEqualTo(2);
    }

    /** Repeated, because the server attaches the two sources after random pauses. */
    @RepeatedTest(6)
    void aWorkQueueCanGatherSeveralStreams() {
        declare("a.subjects=ENV.a", "b.subjects=ENV.b", "jobs.sources=a,b", "jobs.retention=workqueue");
        List.of("a", "b").forEach(this::send);

        assertThat(start("worker", from("jobs", null), QUICK, SUCCEED).offsets(2))
                .isEqualTo(range(1, 2));
        eventually().until(() -> held("jobs") == 0);
        assertThat(held("a") + held("b")).isEqualTo(2);
    }

    @Test
    void aChangedDeclarationUpdatesItsStreamUnlessTheRetentionDiffers() {
        declare("side.subjects=ENV.>");
        List.of("a", "b").forEach(this::send);

        declare("side.subjects=ENV.>", "side.max-events=1");

        assertThat(held("side")).isEqualTo(1);
        assertThatThrownBy(() -> declare("side.subjects=ENV.>", "side.retention=workqueue"))
                .hasMessageContainingAll("wadi.streams.side", "cannot change");
    }

    /** As the data of an event, 0xFF takes a third more room in Base64, and a control character six times its own. */
    @ParameterizedTest
    @ValueSource(bytes = {(byte) 0xFF, 1, 'x'})
    void aMessageOfTheLargestSizeBecomesADeadLetterAndIsRedrivenWhole(byte filling) throws Exception {
        declare("side.subjects=ENV.>");
        byte[] body = new byte[(int) nats.client().getMaxPayload()];
        Arrays.fill(body, filling);
        Running failing = start("big", from("side", null), policy(1, false, 1), FAIL);
        nats.client().jetStream().publish(environment + ".a", body);
        String id = awaitLetters("big", 1).get(0).id();
        failing.drained().stop();

        log.consumers().deadLetters().redrive("big", id);

        Event event = start("big", from("side", null), QUICK, SUCCEED).next().event();
        assertThat(Arrays.mismatch(event.data().toBytes(event.get("datacontenttype")), body))
                .isEqualTo(-1);
        eventually()
                .until(() -> nats.api()
                                .getStreamInfo("WADI_CONSUMERS_" + environment)
                                .getStreamState()
                                .getByteCount()
                        < 10_000);
    }

    @ParameterizedTest
    @CsvSource({
        "x.subject=a, wadi.streams.x.subject is not a setting",
        "log.subjects=a, wadi.streams.log.subjects is not a setting",
        "x.retention=forever, wadi.streams.x.retention has a bad value",
        "x.subjects=a.>.b, wadi.streams.x.subjects has a bad value",
        "x.max-age=1d, would stay empty",
        "x.sources=x, lead back to itself",
        "x.sources=missing, There is no stream 'missing'",
        "x.subjects=events.ENV.>, overlap",
    })
    void aBadDeclarationStopsTheStart(String line, String message) {
        assertThatThrownBy(() -> declare(line)).hasMessageContainingAll("wadi.streams.", message);
    }

    @Test
    void theEnvironmentCanDeclareAStream() {
        Settings settings = Settings.load(
                Path.of(""), Map.of("WADI_STREAMS_MY_JOBS_SOURCES", "log", "WADI_STREAMS_MY_JOBS_MAX_EVENTS", "5"));

        assertThat(settings.streams()).singleElement().satisfies(stream -> {
            assertThat(stream.name()).isEqualTo("my_jobs");
            assertThat(stream.maxEvents()).contains(5);
        });
    }

    private static Selection from(String stream, String subject) {
        return new Selection(stream, subject, null, Filter.ALL, Selection.BEGINNING, Selection.NEVER);
    }

    private void send(String token) {
        unchecked(() -> nats.client().jetStream().publish(environment + "." + token, "not an event".getBytes(UTF_8)));
    }

    private long held(String stream) {
        return unchecked(() -> nats.api().getStreamInfo(stream.toUpperCase(Locale.ROOT) + "_" + environment))
                .getStreamState()
                .getMsgCount();
    }
}
