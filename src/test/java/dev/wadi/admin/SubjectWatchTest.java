package dev.wadi.admin;

import static dev.wadi.testing.Programs.PATIENCE;
import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.testing.Api;
import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Node;
import dev.wadi.testing.Subscriber;
import io.nats.client.Connection;
import io.nats.client.Subscription;
import io.nats.client.impl.Headers;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("jetstream")
class SubjectWatchTest {
    private static final byte[] BODY = {'{', '}'};

    @Test
    void countsEachPublishOnceMarksStraysAndAnswersNobody() throws Exception {
        SubjectTally tally = new SubjectTally(10);
        List<String> announced = new CopyOnWriteArrayList<>();
        try (NatsServer nats = new NatsServer();
                Node node = new Node(nats, "wadi.environment", "e");
                SubjectWatch watch = new SubjectWatch(nats.client(), tally)) {
            watch.start(">", announced::add);
            Api api = node.as("acme");
            try (Subscriber subscriber = api.webSocket("").live()) {
                List<Long> stored = List.of(api.store("a.b", "r"), api.store("a.b", "r"), api.store("a.b", "r"));
                assertThat(subscriber.offsets(3)).isEqualTo(stored);
            }
            api.publish("{\"type\":\"p\",\"source\":\"/x\",\"istransient\":true}")
                    .expect(202);

            Connection client = nats.client();
            Subscription replies = client.subscribe("_INBOX.replies");
            client.publish("event.e.acme.a.r", "_INBOX.replies", new Headers().put("CamelNatsSubject", "forged"), BODY);
            client.publish("last", BODY);
            eventually().until(() -> announced.contains("last"));
            client.publish("_INBOX.replies", new byte[0]);
            assertThat(replies.nextMessage(PATIENCE).getData()).isEmpty();
        }
        assertThat(announced).doesNotHaveDuplicates();
        assertThat(tally.table().lines().map(String::strip))
                .containsExactly(
                        "3  events.e.acme.a_2Eb.r  SITE_EVENTS_e",
                        "1  event.e.acme.a.r  NO STREAM",
                        "1  last  NO STREAM",
                        "1  transient.e.type.p  (transient)");
    }

    @Test
    void listsNoMoreThanItsLimitAndStillHasRoomForStrays() {
        SubjectTally tally = new SubjectTally(2);
        tally.streams(Map.of("a.*.>", "A"));
        List.of("a.1.x", "a.2.x", "a.3.x", "a.1.x", "a.1", "b\u001b", "c").forEach(tally::count);
        assertThat(tally.table().lines().map(String::strip))
                .containsExactly(
                        "2  a.1.x  A",
                        "1  a.1  NO STREAM",
                        "1  a.2.x  A",
                        "1  b?  NO STREAM",
                        "2  on further subjects: raise --max, or narrow the filter");
    }
}
