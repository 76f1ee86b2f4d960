package dev.wadi.client;

import static dev.wadi.testing.Programs.eventually;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wadi.consume.Loss;
import dev.wadi.testing.Node;
import io.cloudevents.CloudEvent;
import io.cloudevents.core.builder.CloudEventBuilder;
import io.nats.client.PurgeOptions;
import java.io.IOException;
import java.net.URI;
import java.nio.file.Path;
import java.time.Duration;
import java.time.OffsetDateTime;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** What a service may count on, on either path: the publisher's rules, and these of a subscriber. */
abstract class ClientContract extends PublishContract {
    record Order(long number) {}

    @Test
    void onlyTheWantedEventsArriveEachWithItsOffsetAndEpoch() throws IOException {
        publish("before");
        Inbox inbox = subscribe(
                Interest.in("order.*", "refund").forResources("r1", "r2").forTenant(tenant));

        client.publish(who, event("other resource").resource("r3").build());
        client.publish(who, new EventBuilder("invoice", "/shop").resource("r1").build());
        client.publish(
                Identity.of("other", null, null),
                event("other tenant").resource("r1").build());
        byte[] data = "{\"number\":811223344556677889,\"p\":2.50,\"s\":\"größe \\u001e\"}".getBytes(UTF_8);
        Published wanted = client.publish(
                who, event("a").resource("r2").data(data, "application/json").build());

        Received received = inbox.next();
        assertThat(new Published(received.event().id(), received.epoch(), received.offset(), false))
                .isEqualTo(wanted);
        assertThat(received.bytes()).isEqualTo(data);
        assertThat(received.data(Order.class)).isEqualTo(new Order(811223344556677889L));
    }

    @Test
    void withoutATenantEveryTenantsEventsArrive() {
        Inbox inbox = subscribe(Interest.in("order.placed"));

        publish("a");
        client.publish(
                Identity.of(Node.unique("t"), null, null),
                event("b").data("x".repeat(900_000)).build());

        assertThat(inbox.ids(2)).containsExactly("a", "b");
    }

    @Test
    void theSdksEventComesBackAsItWasHandedOver() {
        Inbox inbox = subscribe(all);
        CloudEvent bare = CloudEventBuilder.v1()
                .withId("a")
                .withType("t")
                .withSource(URI.create("/s"))
                .withTime(OffsetDateTime.parse("2026-03-01T09:30+02:00"))
                .withExtension("retries", 3)
                .withExtension("urgent", true)
                .build();
        List<CloudEvent> sent = List.of(
                bare,
                CloudEventBuilder.v1(bare)
                        .withId("b")
                        .withData("application/json", "{\"p\":2.50}".getBytes(UTF_8))
                        .build(),
                CloudEventBuilder.v1(bare)
                        .withId("c")
                        .withData("text/plain; charset=iso-8859-1", new byte[] {'g', (byte) 0xF6})
                        .build(),
                CloudEventBuilder.v1(bare)
                        .withId("d")
                        .withData(new byte[] {0, (byte) 0x9C, (byte) 0xFF})
                        .build());

        for (CloudEvent event : sent) {
            Published published = client.publish(who, event);
            assertThat(inbox.next().cloudEvent())
                    .isEqualTo(CloudEventBuilder.v1(event)
                            .withExtension("customerid", tenant)
                            .withExtension("offset", "" + published.offset())
                            .withExtension("epoch", published.epoch())
                            .build());
        }
    }

    @Test
    void aHandlerThatThrowsGetsTheEventAgainUntilItSucceeds() {
        Inbox inbox = new Inbox(event -> {
            if (event.event().id().equals("a") && event.attempt() < 3) {
                throw new IOException("not yet");
            }
        });
        subscribe(config, all, inbox);

        publish("a");
        assertThat(Stream.generate(inbox::next).limit(3).map(Received::attempt)).containsExactly(1, 2, 3);
        publish("b");

        assertThat(inbox.ids(1)).containsExactly("b");
    }

    @Test
    void thePositionPassesAnEventOnlyOnceItsHandlerHasFinished() {
        OffsetStore store = new MemoryOffsetStore();
        AtomicBoolean broken = new AtomicBoolean(true);
        Inbox inbox = new Inbox(event -> {
            if (event.event().id().equals("b") && broken.get()) {
                throw new IOException("not yet");
            }
        });
        PubSubSubscriber process = subscribe(config.withOffsets(store), all.withBackoff(Duration.ofSeconds(1)), inbox);
        Published done = publish("a");
        publish("b");
        Published last = publish("c");
        assertThat(inbox.ids(2)).containsExactly("a", "b");
        eventually().until(() -> store.load("subscriber-" + name).offset() >= done.offset());
        process.close();

        assertThat(store.load("subscriber-" + name).offset()).isEqualTo(done.offset());
        broken.set(false);
        subscribe(config.withOffsets(store), all, inbox);
        eventually().until(() -> store.load("subscriber-" + name).offset() == last.offset());
    }

    @Test
    void aServiceThatWasAwayUntilItsConsumerWasRemovedMissesNothing(@TempDir Path folder) throws Exception {
        Inbox inbox = new Inbox();
        OffsetStore store = new FileOffsetStore(folder);
        PubSubSubscriber process = subscribe(config.withOffsets(store), all, inbox);
        Published seen = publish("a");
        eventually().until(() -> store.load("subscriber-" + name).offset() == seen.offset());
        process.close();
        if (site.nats.api().getConsumerNames(site.node.stream()).contains("subscriber-" + name)) {
            site.nats.api().deleteConsumer(site.node.stream(), "subscriber-" + name);
        }
        publish("b");

        subscribe(config.withOffsets(new FileOffsetStore(folder)), all, inbox);
        publish("c");

        assertThat(inbox.ids(3)).containsExactly("a", "b", "c");
        assertThat(inbox.losses).isEmpty();
    }

    @Test
    void aServiceGoesOnWhereItWasOnTheOtherPath() {
        OffsetStore store = new MemoryOffsetStore();
        String other = transport().equals("nats") ? "gateway" : "nats";
        publish("before");
        subscribe(ClientConfig.of(site.settings(other, name)).withOffsets(store), all, new Inbox())
                .close();
        publish("a");

        Inbox inbox = new Inbox();
        subscribe(config.withOffsets(store), all, inbox);

        assertThat(inbox.ids(1)).containsExactly("a");
    }

    @Test
    void eventsThatExpiredMeanwhileAreAGap() throws Exception {
        subscribe(config, all, new Inbox()).close();
        publish("lost");
        Published kept = publish("kept");
        site.nats
                .api()
                .purgeStream(
                        site.node.stream(),
                        PurgeOptions.builder().sequence(kept.offset()).build());

        Inbox inbox = subscribe(all);

        assertThat(Inbox.take(inbox.losses))
                .extracting(Loss::kind, Loss::next)
                .containsExactly(Loss.Kind.GAP, kept.offset());
        assertThat(inbox.ids(1)).containsExactly("kept");
    }

    @Test
    void aReplacedStreamIsAResetAndThenItsEvents() throws Exception {
        Inbox inbox = subscribe(all);
        Published old = publish("old");
        inbox.next();

        site.nats.api().deleteStream(site.node.stream());
        Published fresh = publish("new");

        assertThat(Inbox.take(inbox.losses))
                .extracting(Loss::kind, Loss::epoch)
                .containsExactly(Loss.Kind.RESET, fresh.epoch());
        assertThat(inbox.next().epoch()).isEqualTo(fresh.epoch()).isNotEqualTo(old.epoch());
    }

    @Test
    void publisherAndSubscriberOutliveARestartOfEverything() {
        publish("a");
        Inbox inbox = subscribe(all.fromBeginning());
        assertThat(inbox.ids(1)).containsExactly("a");
        site.node.close();
        site.nats.kill();

        CompletableFuture<Published> during =
                client.publishAsync(who, event("b").build());
        site.nats.start();
        site.startGateway();

        assertThat(during.join().duplicate()).isFalse();
        // The direct path repeats an event whose ack the crash took.
        assertThat(Stream.generate(inbox::next)
                        .map(got -> got.event().id())
                        .dropWhile("a"::equals)
                        .findFirst())
                .contains("b");
        assertThat(inbox.losses).isEmpty();
    }

    @Test
    void eachOfAServicesSubscriptionsNeedsItsOwnName() {
        Inbox second = new Inbox();
        PubSubSubscriber process = subscribe(config, all, new Inbox());

        assertThatThrownBy(() -> process.subscribe(all, second)).hasMessageContaining("named()");
        process.subscribe(all.named("audit"), second);
        publish("a");

        assertThat(second.ids(1)).containsExactly("a");
    }
}
