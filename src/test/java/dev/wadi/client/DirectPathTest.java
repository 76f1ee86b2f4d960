package dev.wadi.client;

import static dev.wadi.testing.Programs.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wadi.auth.Caller;
import dev.wadi.auth.SasToken;
import dev.wadi.auth.Scope;
import dev.wadi.event.Event;
import dev.wadi.event.MediaType;
import dev.wadi.event.Patterns;
import dev.wadi.event.Rejection.Reason;
import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.Valve;
import io.nats.client.api.MessageInfo;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("jetstream")
class DirectPathTest extends ClientContract {
    @Override
    String transport() {
        return "nats";
    }

    @Test
    void itStoresTheSameSubjectBytesAndHeadersAsRest() throws Exception {
        Caller caller = new Caller(
                tenant + ".ü",
                "ann",
                "p1",
                "i1",
                Instant.now().plusSeconds(600),
                Scope.DEFAULT,
                Patterns.ANY,
                Patterns.ANY);
        String token = SasToken.sign(caller, Node.SECRET);
        List<Event> events = List.of(
                event("größe-1")
                        .resource("a.* >")
                        .data("{\n\"p\": 2.50}".getBytes(UTF_8), "application/json")
                        .build(),
                event("b")
                        .attribute("userid", "forged")
                        .attribute("offset", "1")
                        .operation("op")
                        .attribute("dataschema", "https://shop.example/order")
                        .attribute("observedoffset", "7")
                        .build());

        for (Event event : events) {
            String offset = site.node
                    .withToken(token)
                    .publish(event.toString(), "Content-Type", MediaType.STRUCTURED)
                    .expect(201)
                    .text("offset");
            MessageInfo overRest = site.stored(Long.parseLong(offset));
            assertThat(client.publish(Identity.token(token), event).duplicate()).isTrue();
            site.nats.api().deleteStream(site.node.stream());

            MessageInfo direct =
                    site.stored(client.publish(Identity.token(token), event).offset());

            assertThat(direct.getSubject()).isEqualTo(overRest.getSubject());
            assertThat(direct.getData()).isEqualTo(overRest.getData());
            assertThat(direct.getHeaders()).isEqualTo(overRest.getHeaders());
        }
    }

    @Test
    void aSignatureIsNotCheckedAndOnlyTheTwoCasesNeedTheGateway() {
        Map<String, String> settings = site.settings("nats", name);
        settings.remove("eventing.gateway.url");
        PubSubClient alone = client(ClientConfig.of(settings));

        assertThat(alone.publish(
                                Identity.token("cid=" + tenant + "&ex=99999999999&sig=wrong"),
                                event("a").build())
                        .offset())
                .isPositive();

        for (String token : List.of("cid=x&ex=1&sig=x", "cid=x&sig=x", "ex=99999999999&sig=x")) {
            assertThatThrownBy(() ->
                            alone.publish(Identity.token(token), event("b").build()))
                    .hasMessageContaining("eventing.gateway.url");
        }
        assertThatThrownBy(() -> alone.publish(who, event("c").asTransient().build()))
                .hasMessageContaining("eventing.gateway.url");
    }

    @Test
    void theConsumerIsNamedAfterTheServiceAndSeesNoTransientEvent() throws Exception {
        Inbox inbox = subscribe(all);

        client.publish(who, event("a").asTransient().build());
        publish("b");

        assertThat(inbox.ids(1)).containsExactly("b");
        assertThat(site.nats
                        .api()
                        .getConsumerInfo(site.node.stream(), "subscriber-" + name)
                        .getConsumerConfiguration()
                        .getInactiveThreshold())
                .hasMinutes(5);
    }

    @Test
    void afterFiveFailuresAnEventIsADeadLetter() {
        Inbox inbox = new Inbox(event -> assertThat(event.event().id()).isEqualTo("b"));
        subscribe(config, all, inbox);
        Api admin = site.node.internal(Node.token(tenant, Scope.ADMIN));

        Published bad = publish("a");
        eventually()
                .until(() -> admin.get("/api/admin/dead-letters?consumer=subscriber-" + name)
                        .expect(200)
                        .body()
                        .contains(bad.epoch() + "-" + bad.offset()));
        publish("b");

        assertThat(inbox.ids(6)).containsExactly("a", "a", "a", "a", "a", "b");
    }

    @Test
    void replicasShareTheEventsAndStoreNoPositionPastOneInHand() {
        OffsetStore store = new MemoryOffsetStore();
        Valve valve = new Valve();
        valve.shut();
        Inbox slow = new Inbox(event -> valve.pass());
        Inbox quick = new Inbox();
        subscribe(config.withOffsets(store), all, slow);
        Published held = publish("held");
        assertThat(slow.ids(1)).containsExactly("held");
        PubSubSubscriber second = subscribe(config.withOffsets(store), all, quick);

        publish("a");
        Published last = publish("b");
        assertThat(quick.ids(2)).containsExactly("a", "b");
        second.close();

        assertThat(store.load("subscriber-" + name).offset()).isLessThan(held.offset());
        valve.open();
        eventually().until(() -> store.load("subscriber-" + name).offset() == last.offset());
        assertThat(slow.events).isEmpty();
    }

    @Test
    void aChangedFilterIsRefusedUntilTheConsumerIsForgottenAndThenMissesNothing() {
        Interest narrower = Interest.in("order.*").forTenant(tenant);
        subscribe(config, all, new Inbox()).close();
        publish("a");

        assertThat(refused(Reason.CONFLICT, () -> subscribe(narrower)))
                .hasMessageContaining("consumers forget subscriber-" + name);
        site.node
                .internal(Node.token(tenant, Scope.ADMIN))
                .send("DELETE", "/api/admin/consumers/subscriber-" + name, null)
                .expect(200);

        assertThat(subscribe(narrower).ids(1)).containsExactly("a");
    }

    @Test
    void aServiceThatLostItsConsumerAndItsMemoryMissesNothing() throws Exception {
        subscribe(config, all, new Inbox()).close();
        site.nats.api().deleteConsumer(site.node.stream(), "subscriber-" + name);
        publish("a");

        Inbox inbox = new Inbox();
        subscribe(config.withOffsets(new MemoryOffsetStore()), all, inbox);

        assertThat(inbox.ids(1)).containsExactly("a");
    }
}
