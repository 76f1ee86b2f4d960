package dev.wadi.client;

import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.auth.Scope;
import dev.wadi.event.Event;
import dev.wadi.event.Rejection;
import dev.wadi.event.Rejection.Reason;
import dev.wadi.log.Condition;
import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;

/** What a publisher may count on, on either path. */
abstract class PublishContract extends Service {
    @Test
    void aNamedIdentityIsStampedOverWhateverTheEventClaims() {
        client.publish(
                Identity.of(tenant, "ann & bo", "p/1"),
                event("a").attribute("customerid", "other").build());

        JsonNode stored = site.node.as(tenant).history("").get(0);
        assertThat(Stream.of("customerid", "userid", "projectid")
                        .map(member -> stored.get(member).asText()))
                .containsExactly(tenant, "ann & bo", "p/1");
    }

    @Test
    void publishingAnEventAgainIsADuplicateEvenIfTheClientChoseItsId() {
        Event event = new EventBuilder("order.placed", "/shop").build();

        Published first = client.publish(who, event);

        assertThat(first.duplicate()).isFalse();
        assertThat(client.publish(who, event))
                .isEqualTo(new Published(event.id(), first.epoch(), first.offset(), true));
    }

    @Test
    void asyncStagesThatBlockHoldUpNoAnswer() throws Exception {
        Semaphore done = new Semaphore(0);
        int stages = ForkJoinPool.getCommonPoolParallelism() + 2;
        CompletableFuture<Published> first = client.publishAsync(who, event("a").build());
        first.join();
        try {
            for (int i = 0; i < stages; i++) {
                var _ = first.thenRunAsync(done::acquireUninterruptibly);
            }
            CompletableFuture<Published> second =
                    client.publishAsync(who, event("b").build());

            eventually().until(second::isDone);
            assertThat(second.join().id()).isEqualTo("b");
        } finally {
            done.release(stages);
        }
    }

    @Test
    void aBatchIsCheckedWholeAndStoredInOrder() {
        Event reserved = new EventBuilder("wadi.gap", "/shop").build();
        Rejection rejection = refused(
                Reason.INVALID, () -> client.publish(who, List.of(event("x").build(), reserved)));
        assertThat(rejection).hasMessageContaining("index 1");
        assertThat(rejection.details()).containsEntry("field", "type");

        List<Published> published =
                client.publish(who, List.of(event("a").build(), event("b").build()));

        assertThat(published).extracting(Published::id).containsExactly("a", "b");
        assertThat(Api.offsets(site.node.as(tenant).history("")))
                .containsExactly(published.get(0).offset(), published.get(1).offset());
        assertThat(client.publish(who, List.of())).isEmpty();
    }

    @Test
    void aConditionHasOneWinnerWhoseRetryIsADuplicate() {
        Condition first = new Condition(0, Condition.Scope.SUBJECT);
        Published winner = client.publish(who, event("a").build(), first);

        assertThat(refused(Reason.CONFLICT, () -> client.publish(who, event("b").build(), first))
                        .details())
                .containsEntry(Condition.CURRENT_OFFSET, "" + winner.offset());
        assertThat(client.publish(who, event("a").build(), first).duplicate()).isTrue();
    }

    @Test
    void aTokenThatIsExpiredIncompleteOrWithoutTheScopeStoresNothing() {
        long before = site.lastOffset();
        Event event = event("a").build();
        for (String token : List.of(
                Node.token(tenant, Instant.now().minusSeconds(5)),
                "cid=" + tenant + "&sig=x",
                "ex=99999999999&sig=x")) {
            refused(Reason.UNAUTHENTICATED, () -> client.publish(Identity.token(token), event));
        }
        refused(Reason.FORBIDDEN, () -> client.publish(Identity.token(Node.token(tenant, Scope.SUBSCRIBE)), event));
        assertThat(refused(Reason.UNAUTHENTICATED, () -> client.publish(Identity.token("secret\nvalue"), event)))
                .hasMessageNotContaining("secret");

        assertThat(site.lastOffset()).isEqualTo(before);
    }

    @Test
    void anEventThatIsTooLargeIsRefused() {
        refused(
                Reason.TOO_LARGE,
                () -> client.publish(who, event("a").data("x".repeat(1 << 20)).build()));
    }

    @Test
    void aTransientEventReachesTheGatewaysSubscribersAndNotTheLog() {
        Inbox inbox = new Inbox();
        subscribe(ClientConfig.of(site.settings("gateway", name)), all, inbox);
        long before = site.lastOffset();

        assertThat(client.publish(who, event("a").asTransient().build())).isEqualTo(new Published("a", "", 0, false));
        client.publish(Identity.of(tenant, null, null), event("b").asTransient().build());

        assertThat(inbox.ids(2)).containsExactly("a", "b");
        assertThat(site.lastOffset()).isEqualTo(before);
    }

    @Test
    void moreThanTheWindowHoldsIsAllStoredBeforeCloseReturns() {
        long before = site.lastOffset();
        String data = "x".repeat(200_000);
        List<CompletableFuture<Published>> answers = IntStream.range(0, 200)
                .mapToObj(
                        i -> client.publishAsync(who, event("e" + i).data(data).build()))
                .toList();

        client.close();

        assertThat(site.lastOffset()).isEqualTo(before + 200);
        assertThat(answers.stream().map(CompletableFuture::join)).noneMatch(Published::duplicate);
        assertThatThrownBy(() -> publish("late")).hasMessageContaining("closed");
    }
}
