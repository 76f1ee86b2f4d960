package dev.wadi.quota;

import static dev.wadi.testing.Programs.eventually;
import static dev.wadi.testing.RawSocket.WEB_SOCKET;
import static dev.wadi.testing.RawSocket.head;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.RawSocket;
import dev.wadi.testing.Subscriber;
import dev.wadi.web.sse.SseClient;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

/** Each quota refuses its tenant, says so, leaves the next tenant alone, and is given back. */
class QuotasTest {
    private static final Node NODE = new Node(
            "wadi.quotas.publish-rate", "metered=1",
            "wadi.quotas.connections", "few=2",
            "wadi.quotas.replays", "replaying=1",
            "wadi.limits.request-size", "2MiB",
            "wadi.shares.in-flight", "4MiB",
            "wadi.shares.sockets", "64",
            "wadi.shares.subscriptions", "512KiB",
            "wadi.shares.unsent", "4MiB");

    private final List<AutoCloseable> open = new ArrayList<>();

    @AfterEach
    void everythingIsGivenBack() throws Exception {
        for (AutoCloseable client : open) {
            client.close();
        }
        eventually().until(() -> Stream.of("sockets", "subscriptions", "unsent").allMatch(share -> used(share) == 0));
        // The request for the metrics is in flight itself.
        eventually().until(() -> used("in-flight") == Quotas.REQUEST_BYTES);
    }

    @AfterAll
    static void stop() {
        NODE.close();
    }

    private static double used(String share) {
        return NODE.metric("wadi_share_used{quota=\"wadi.shares." + share + "\"}");
    }

    private static void assertRefused(Api.Reply reply, String quota) {
        assertThat(reply.expect(429).text("quota")).isEqualTo(quota);
        assertThat(reply.text("detail")).contains(quota);
        assertThat(Long.parseLong(reply.header("Retry-After"))).isPositive();
        assertThat(NODE.metric("wadi_quota_refused_total{quota=\"" + quota + "\"}"))
                .isPositive();
    }

    private <T extends AutoCloseable> T keep(T client) {
        open.add(client);
        return client;
    }

    private RawSocket ask(Api api, String method, String target, String... headers) {
        return keep(new RawSocket(NODE.gateway().port())).send(head(method, target, api.token(), headers));
    }

    /** Gives the first answer that is not the one for going on. */
    private Api.Reply untilRefused(int goOn, Api api, String method, String target, String... headers) {
        return Stream.generate(() -> ask(api, method, target, headers).reply())
                .limit(100)
                .filter(reply -> reply.status() != goOn)
                .findFirst()
                .orElseThrow();
    }

    /** More than the kernel holds for one socket. */
    private static List<Long> storeMuch(Api api) {
        return Stream.generate(() -> api.storeMany(4, 400_000))
                .limit(8)
                .flatMap(List::stream)
                .toList();
    }

    @Test
    void aRateCountsEventsAndNothingOfARefusedRequestIsStored() {
        Api api = NODE.as("metered");
        api.storeMany(500, 1);
        Api.Reply refused = api.publish(Api.event("late", "r"));
        assertRefused(refused, "wadi.quotas.publish-rate");
        assertThat(Long.parseLong(refused.header("Retry-After"))).isBetween(400L, 500L);
        assertThat(api.history("type=late")).isEmpty();
        NODE.newTenant().storeMany(500, 1);
    }

    @Test
    void connectionsAreCountedOverAllProtocols() {
        Api api = NODE.as("few");
        Subscriber first = keep(api.webSocket("")).live();
        keep(new SseClient(Api.HTTP, api, "")).live();
        assertRefused(ask(api, "GET", Api.EVENTS, WEB_SOCKET).reply(), "wadi.quotas.connections");
        assertRefused(ask(api, "GET", "/v1/subscribe", WEB_SOCKET).reply(), "wadi.quotas.connections");
        assertRefused(api.post("/v1/subscribe/negotiate", ""), "wadi.quotas.connections");
        assertThat(keep(new SseClient(Api.HTTP, api, "")).closeCode()).isEqualTo(4429);
        api.store("t", "r");
        keep(NODE.newTenant().webSocket("")).live();
        first.close();
        eventually().until(() -> api.get(Api.EVENTS).status() == 200);
    }

    @Test
    void aReplayCountsUntilItEndsAndALiveSubscriptionDoesNot() {
        Api api = NODE.as("replaying");
        storeMuch(api);
        RawSocket slow = ask(api, "GET", Api.EVENTS + "?to=now", WEB_SOCKET);
        slow.reply().expect(101);
        eventually().until(() -> NODE.metric("wadi_subscriptions") == 1);
        assertRefused(api.get(Api.EVENTS), "wadi.quotas.replays");
        keep(api.webSocket("")).live();
        NODE.newTenant().history("");
        slow.close();
        eventually().until(() -> api.get(Api.EVENTS + "?limit=1").status() == 200);
    }

    @Test
    void aTenantThatFillsTheNodeWithBodiesIsRefusedBeforeTheNextIsSentAndAnotherIsServed() {
        String[] large = {"Content-Length: 1000000", "Expect: 100-continue"};
        assertRefused(untilRefused(100, NODE.newTenant(), "POST", Api.PUBLISH, large), "wadi.shares.in-flight");
        NODE.newTenant().storeMany(1000, 500);
    }

    @Test
    void aTenantThatFillsTheNodeWithSocketsLeavesRoomForAnother() {
        assertRefused(untilRefused(101, NODE.newTenant(), "GET", Api.EVENTS, WEB_SOCKET), "wadi.shares.sockets");
        assertThat(open).hasSizeGreaterThan(48);
        keep(NODE.newTenant().webSocket("")).live();
    }

    @Test
    void aTenantThatFillsTheNodeWithFiltersLeavesRoomForAnother() {
        String query = "filter=type='" + "x".repeat(2000) + "'";
        assertRefused(
                untilRefused(101, NODE.newTenant(), "GET", Api.EVENTS + "?" + query, WEB_SOCKET),
                "wadi.shares.subscriptions");
        keep(NODE.newTenant().webSocket(query)).live();
    }

    @Test
    void readersThatHoldTheirTenantsShareOfMemoryAreCutOffAndItsOtherReaderMissesNothing() {
        Api api = NODE.newTenant();
        Subscriber healthy = keep(api.webSocket("")).live();
        for (int i = 0; i < 30; i++) {
            ask(api, "GET", Api.EVENTS, WEB_SOCKET).reply().expect(101);
        }
        eventually().until(() -> NODE.metric("wadi_subscriptions") == 31);
        List<Long> stored = storeMuch(api);
        assertThat(healthy.offsets(stored.size())).isEqualTo(stored);
        eventually().until(() -> NODE.metric("wadi_quota_refused_total{quota=\"wadi.shares.unsent\"}") > 0);
        assertThat(NODE.metric("wadi_connections")).isLessThan(31);
    }
}
