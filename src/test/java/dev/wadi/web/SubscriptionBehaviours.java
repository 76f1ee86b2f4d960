package dev.wadi.web;

import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.event.Text;
import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.Subscriber;
import io.nats.client.PurgeOptions;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Test;

/** What a subscriber can rely on, whichever protocol it speaks. */
public abstract class SubscriptionBehaviours extends ConnectionBehaviours {
    /** How many megabytes the slow reader misses. */
    protected int floodMegabytes() {
        return 40;
    }

    @Test
    void aNewSubscriberGetsOnlyWhatComesAfterIt() {
        Api api = node.newTenant();
        api.store("before", "r");
        Subscriber subscriber = subscribe(api, "").live();
        Api.Reply receipt = api.publish(Api.event("after", "r"));

        JsonNode event = subscriber.expect("after");
        assertThat(event.get("offset")).isEqualTo(receipt.json().get("offset"));
        assertThat(event.get("epoch")).isEqualTo(receipt.json().get("epoch"));
    }

    @Test
    void dataArrivesAsItWasWrittenLiveAndReplayed() {
        Api api = node.newTenant();
        String data = "{\"z\":811223344556677889,\"p\":2.50,\"e\":1E400,\"s\":\"gr\\u00f6ße \\n \\\" 😀\"}";
        Subscriber live = subscribe(api, "").live();
        api.publish("\uFEFF{\r\n \"type\": \"t\",\r\n \"source\": \"/s\",\r\n \"data\": " + data.replace(",", ",\r\n  ")
                        + "\r\n}\r\n")
                .expect(201);
        assertThat(live.nextText()).endsWith("\"data\":" + data + "}");

        Subscriber replay = subscribe(api, "from=beginning");
        replay.expect("wadi.subscribed");
        assertThat(replay.nextText()).endsWith("\"data\":" + data + "}");
    }

    @Test
    void anEventWithAsManyAttributesAsAllowedStillHasRoomForItsTrace() {
        Api api = node.newTenant();
        String trace = "00-" + "a".repeat(32) + "-" + "b".repeat(16) + "-01";
        String extensions =
                IntStream.range(5, 256).mapToObj(",\"x%d\":1"::formatted).collect(Collectors.joining());
        Subscriber live = subscribe(api, "").live();
        api.publish("{\"type\":\"t\",\"source\":\"/s\"" + extensions + "}", "traceparent", trace)
                .expect(201);

        assertThat(live.nextText()).contains("\"x255\":1", trace);
    }

    @Test
    void resumingGivesWhatWasMissedAndThenGoesLive() {
        Api api = node.newTenant();
        Api.Reply seen = api.publish(Api.event("seen", "r"));
        api.store("missed", "r");

        Subscriber subscriber = subscribe(api, "after=" + seen.text("offset") + "&epoch=" + seen.text("epoch"));
        subscriber.expect("wadi.subscribed");
        subscriber.expect("missed");
        subscriber.expect("wadi.caughtup");
        api.store("new", "r");
        subscriber.expect("new");
    }

    @Test
    void joiningAtTheBeginningTheMiddleOrTheEndWhilePublishingRunsMissesNothing() {
        Api api = node.newTenant();
        List<Long> stored = new CopyOnWriteArrayList<>(api.storeMany(300, 100));
        CompletableFuture<Void> joined = new CompletableFuture<>();
        CompletableFuture<Void> publishing = CompletableFuture.runAsync(
                () -> {
                    while (!joined.isDone() && stored.size() < 20_000) {
                        stored.addAll(api.storeMany(10, 100));
                    }
                },
                Thread::startVirtualThread);
        Subscriber beginning = subscribe(api, "from=beginning");
        Subscriber middle = subscribe(api, "from=" + stored.get(150));
        Subscriber end = subscribe(api, "from=end");
        long start = end.expect("wadi.subscribed").get("offset").asLong();
        joined.complete(null);
        publishing.join();
        stored.addAll(api.storeMany(10, 100));

        assertThat(beginning.offsets(stored.size())).isEqualTo(stored);
        assertThat(middle.offsets(stored.size() - 150)).isEqualTo(stored.subList(150, stored.size()));
        List<Long> later = stored.stream().filter(offset -> offset > start).toList();
        assertThat(end.offsets(later.size())).isEqualTo(later);
    }

    @Test
    void aTransientEventArrivesWithoutAnOffset() {
        Api api = node.newTenant();
        Subscriber subscriber = subscribe(api, "").live();
        node.newTenant().publishTransient("foreign");
        api.publishTransient("passing");
        assertThat(subscriber.expect("passing").has("offset")).isFalse();
    }

    @Test
    void aReplayStopsAtItsEnd() {
        Api api = node.newTenant();
        List<Long> stored = api.storeMany(10, 1);
        Subscriber replay = subscribe(api, "from=" + stored.get(2) + "&to=" + stored.get(5));
        assertThat(replay.offsets(4)).isEqualTo(stored.subList(2, 6));
        assertThat(replay.expect("wadi.end").get("offset").asLong()).isEqualTo(stored.get(5));
    }

    @Test
    void filtersActAlikeOnHistoryAndLiveEvents() {
        Api api = node.newTenant();
        String query = "type=order.*&type=refund&resource=r1&resource=eu-*&source=/test&filter="
                + Text.percentEncode("type <> 'order.void'");
        Subscriber live = subscribe(api, query).live();
        List<Long> wanted = new ArrayList<>();
        for (String type : List.of("order.placed", "order.void", "orders", "refund.made", "refund")) {
            for (String resource : List.of("r10", "r1", "", "eu-7")) {
                long offset = api.store(type, resource);
                if (type.matches("order.placed|refund") && resource.matches("r1|eu-7")) {
                    wanted.add(offset);
                }
            }
            api.publish(Api.event(type, "r1").replace("/test", "/other")).expect(201);
        }
        wanted.add(api.store("refund", "r1"));

        assertThat(live.offsets(5)).isEqualTo(wanted);
        assertThat(subscribe(api, query + "&from=beginning").offsets(5)).isEqualTo(wanted);
    }

    @Test
    void tenantsWhoseNamesLookAlikeSeeOnlyTheirOwnEvents() {
        List<Api> tenants = List.of(node.as("x.y"), node.as("x_y"), node.as("x_2Ey"), node.as("*"), node.as(">"));
        List<Subscriber> live = tenants.stream()
                .map(api -> subscribe(api, "client=same").live())
                .toList();
        Subscriber twin = subscribe(tenants.get(0), "client=same").live();
        List<Long> first = tenants.stream().map(api -> api.store("t", "r")).toList();
        List<Long> second = tenants.stream().map(api -> api.store("t", "r")).toList();

        for (int i = 0; i < tenants.size(); i++) {
            assertThat(live.get(i).offsets(2)).containsExactly(first.get(i), second.get(i));
            assertThat(subscribe(tenants.get(i), "from=beginning&client=same").offsets(2))
                    .containsExactly(first.get(i), second.get(i));
        }
        assertThat(twin.offsets(2)).containsExactly(first.get(0), second.get(0));
    }

    @Test
    void eventsThatExpiredAreReportedAsAGap() throws Exception {
        Api api = node.newTenant();
        long seen = api.store("t", "r");
        List<Long> missed = api.storeMany(8, 1);
        nats.api().purgeStream(node.stream(), PurgeOptions.builder().keep(5).build());

        Subscriber some = subscribe(api, "after=" + seen);
        some.expect("wadi.subscribed");
        JsonNode gap = some.expect("wadi.gap").get("data");
        assertThat(List.of(gap.get("from").asLong(), gap.get("to").asLong()))
                .containsExactly(missed.get(0), missed.get(2));
        assertThat(some.offsets(5)).isEqualTo(missed.subList(3, 8));
        assertThat(subscribe(api, "from=beginning").offsets(5)).isEqualTo(missed.subList(3, 8));

        nats.api().purgeStream(node.stream());
        Subscriber none = subscribe(api, "after=" + seen);
        none.expect("wadi.subscribed");
        assertThat(none.expect("wadi.gap").at("/data/to").asLong()).isEqualTo(missed.get(7));
        none.expect("wadi.caughtup");
    }

    @Test
    void aQuietTenantResumesFromItsCheckpointWithoutAGap() throws Exception {
        Api quiet = node.newTenant();
        Subscriber subscriber = subscribe(quiet, "").live();
        long newest = node.newTenant().storeMany(20, 1).get(19);
        JsonNode checkpoint = subscriber.expect("wadi.checkpoint");
        assertThat(checkpoint.get("offset").asLong()).isEqualTo(newest);

        nats.api().purgeStream(node.stream());
        subscribe(quiet, "after=" + newest + "&epoch=" + checkpoint.get("epoch").asText())
                .live();
    }

    @Test
    void aReplacedStreamIsReportedAsAReset() throws Exception {
        try (Node own = new Node()) {
            Api api = own.newTenant();
            Subscriber live = subscribe(api, "").live();
            Api.Reply old = api.publish(Api.event("old", "r"));
            live.expect("old");

            nats.api().deleteStream(own.stream());
            Api.Reply first = api.publish(Api.event("new", "r")).expect(201);
            api.storeMany(2, 1);
            assertThat(first.text("epoch")).isNotEqualTo(old.text("epoch"));

            assertThat(live.expect("wadi.reset").get("epoch").asText()).isEqualTo(first.text("epoch"));
            assertThat(live.offsets(3)).containsExactly(1L, 2L, 3L);
            Subscriber returning = subscribe(api, "after=1&epoch=" + old.text("epoch"));
            returning.expect("wadi.subscribed");
            returning.expect("wadi.reset");
            assertThat(returning.offsets(3)).containsExactly(1L, 2L, 3L);

            Subscriber pastTheEnd = subscribe(api, "after=50");
            pastTheEnd.expect("wadi.subscribed");
            pastTheEnd.expect("wadi.reset");
            api.store("newest", "r");
            assertThat(pastTheEnd.offsets(1)).containsExactly(4L);
            assertThat(live.offsets(1)).containsExactly(4L);
            closeSubscribers();
        }
    }

    @Test
    void aReaderThatStopsDelaysNobodyAndLosesNothing() throws Exception {
        Api api = node.newTenant();
        Subscriber slow = subscribe(api, "").live();
        Subscriber quick = subscribe(api, "").live();
        double fellBehind = node.metric("wadi_fell_behind_total");
        slow.pause();

        long first = api.store("first", "r");
        assertThat(quick.offsets(1)).containsExactly(first);
        for (int i = 0; i < floodMegabytes(); i++) {
            List<Long> stored = api.storeMany(20, 50_000);
            assertThat(quick.offsets(20)).isEqualTo(stored);
        }
        assertThat(node.metric("wadi_fell_behind_total")).isGreaterThan(fellBehind);

        slow.resume();
        int count = 1 + 20 * floodMegabytes();
        assertThat(slow.offsets(count))
                .isEqualTo(LongStream.range(first, first + count).boxed().toList());
        eventually().until(() -> nats.api().getConsumerNames(node.stream()).size() == 1);
    }
}
