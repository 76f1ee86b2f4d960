package dev.wadi.bus;

import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.Subscriber;
import java.util.List;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;

/** What transient events do over any bus between nodes. The two nodes differ in their channel mode. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
abstract class BusBehaviours {
    final String environment = Node.unique("e");
    Node perType;
    Node single;

    abstract Node node(String nodeEnvironment, String channels);

    /** As another program on the bus would. */
    abstract void inject(String channel, String payload);

    abstract void stopBus();

    abstract void startBus();

    static String passing(String type) {
        return "{\"type\":\"%s\",\"source\":\"/test\",\"istransient\":true}".formatted(type);
    }

    @BeforeAll
    void startNodes() {
        perType = node(environment, "per-type");
        single = node(environment, "single");
    }

    @AfterAll
    void stopNodes() {
        perType.close();
        single.close();
    }

    @Test
    void subscribersOfEveryNodeGetEachEventOnceAndInOrderAndTheLogGetsNone() {
        String tenant = Node.unique("t");
        List<String> types = IntStream.range(0, 200).mapToObj(i -> "a.* >" + i).toList();
        try (Subscriber here = perType.as(tenant).webSocket("").live();
                Subscriber there = single.as(tenant).webSocket("").live()) {
            for (Node sender : List.of(perType, single)) {
                String batch = types.stream().map(BusBehaviours::passing).collect(Collectors.joining(",", "[", "]"));
                sender.as(tenant).publish(batch).expect(200);
                assertThat(sender.as(tenant)
                                .publish(passing("last"))
                                .expect(202)
                                .text("offset"))
                        .isNull();
                for (Subscriber subscriber : List.of(here, there)) {
                    types.forEach(subscriber::expect);
                    assertThat(subscriber.expect("last").has("offset")).isFalse();
                }
            }
        }
        assertThat(perType.as(tenant).history("")).isEmpty();
    }

    @Test
    void otherTenantsEnvironmentsAndFiltersGetNothing() {
        String tenant = Node.unique("t");
        try (Node elsewhere = node(environment + "x", "per-type");
                Subscriber subscriber = single.as(tenant).webSocket("type=a*").live()) {
            elsewhere.as(tenant).publish(passing("a.environment")).expect(202);
            perType.newTenant().publish(passing("a.tenant")).expect(202);
            perType.as(tenant).publish(passing("b.type")).expect(202);
            perType.as(tenant).publish(passing("a.mine")).expect(202);
            subscriber.expect("a.mine");
        }
    }

    @Test
    void dataArrivesUntouched() {
        String tenant = Node.unique("t");
        String data = "\"data\":{\"n\":811223344556677889,\"p\":2.50,\"s\":\"größe\"}";
        try (Subscriber subscriber = single.as(tenant).webSocket("").live()) {
            perType.as(tenant)
                    .publish(passing("a").replace("}", "," + data + "}"))
                    .expect(202);
            eventually().until(() -> subscriber.nextText().contains(data));
        }
    }

    @Test
    void whatOtherProgramsSendIsCheckedAndHasNoOffset() {
        String tenant = Node.unique("t");
        String all = "transient." + environment + ".all";
        String event = "{\"specversion\":\"1.0\", \"id\":\"1\",\"source\":\"/x\",\"type\":\"%s\"%s}";
        String stamp = ",\"customerid\":\"" + tenant + "\"";
        double before = single.metric("wadi_bus_unreadable_total");
        try (Subscriber subscriber = single.as(tenant).webSocket("").live()) {
            inject(all, "");
            inject(all, "not an event");
            inject(all, event.formatted("no.tenant", ""));
            inject(all, event.formatted("x".repeat(257), stamp));
            inject("transient." + environment + ".type.other", event.formatted("wrong.channel", stamp));
            inject("transient." + environment + ".type.a_2Eb", event.formatted("a.b", stamp + ",\"offset\":\"7\""));
            JsonNode arrived = subscriber.expect("a.b");
            assertThat(arrived.has("offset")).isFalse();
            assertThat(arrived.get("istransient").booleanValue()).isTrue();
        }
        assertThat(single.metric("wadi_bus_unreadable_total")).isEqualTo(before + 5);
    }

    @Test
    void anOutageRefusesTransientEventsAndDeliveryResumesAfterIt() {
        String tenant = Node.unique("t");
        Api api = perType.as(tenant);
        try (Subscriber here = api.webSocket("").live();
                Subscriber there = single.as(tenant).webSocket("").live()) {
            stopBus();
            try {
                awaitBus(0);
                assertThat(api.publish(passing("lost")).expect(503).header("Retry-After"))
                        .isNotNull();
            } finally {
                startBus();
                awaitBus(1);
            }
            single.newTenant().publish(passing("listening")).expect(202);
            api.publish(passing("after")).expect(202);
            here.expect("after");
            there.expect("after");
        }
    }

    void awaitBus(int up) {
        eventually().until(() -> perType.metric("wadi_bus_up") == up && single.metric("wadi_bus_up") == up);
    }
}
