package dev.wadi.log;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.log.Condition.Scope;
import dev.wadi.testing.Api;
import dev.wadi.testing.Api.Reply;
import dev.wadi.testing.Node;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.stream.IntStream;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;

/** What {@code Expected-Offset} does on any log. In a scope that the log cannot enforce, a test checks the refusal. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
public abstract class OrderingBehaviours {
    private static final int WRITERS = 50;
    private static final int ROUNDS = 5;

    protected Node node;

    protected abstract Node start();

    protected abstract boolean enforces(Scope scope);

    @BeforeAll
    protected void startNode() {
        node = start();
    }

    @AfterAll
    protected void stopNode() {
        node.close();
    }

    /** Each loser comes back with the same id, as a real writer does. */
    @ParameterizedTest
    @EnumSource
    protected void fiftyRacingWritersHaveExactlyOneWinnerARound(Scope scope) {
        Api api = node.newTenant();
        long last = api.store("t0", "r");
        if (isRefused(api, scope)) {
            return;
        }
        List<Long> stored = new ArrayList<>(List.of(last));
        int[] generations = new int[WRITERS];
        for (int round = 0; round < ROUNDS; round++) {
            long expected = last;
            List<Reply> replies = all(IntStream.range(0, WRITERS)
                    .mapToObj(i -> send(
                            api, i + "-" + generations[i], scope == Scope.SUBJECT ? "t0" : "t" + i, expected, scope))
                    .toList());
            List<Reply> winners =
                    replies.stream().filter(reply -> reply.status() != 409).toList();
            assertThat(winners).hasSize(1);
            String won = winners.get(0).expect(201).text("offset");
            assertThat(replies.stream()
                            .filter(reply -> reply.status() == 409)
                            .map(reply -> reply.text("currentOffset")))
                    .containsOnly(won);
            generations[replies.indexOf(winners.get(0))]++;
            last = Long.parseLong(won);
            stored.add(last);
        }
        assertThat(Api.offsets(api.history(""))).isEqualTo(stored);
    }

    @ParameterizedTest
    @EnumSource
    protected void aWinnersRetryIsADuplicateWhateverCameSince(Scope scope) {
        Api api = node.newTenant();
        long first = api.store("a", "r");
        if (isRefused(api, scope)) {
            return;
        }
        send(api, "1", "a", 0, scope).join().expect(409);
        List<Reply> copies = all(IntStream.range(0, 10)
                .mapToObj(i -> send(api, "1", "a", first, scope))
                .toList());
        String won = Long.toString(first + 1);
        assertThat(copies).extracting(reply -> reply.text("offset")).containsOnly(won);
        assertThat(copies).filteredOn(reply -> reply.status() == 201).hasSize(1);
        long later = api.store("a", "r");
        assertThat(send(api, "1", "a", first, scope).join().expect(200).text("offset"))
                .isEqualTo(won);
        assertThat(send(api, "1", "a", later, scope).join().expect(200).text("offset"))
                .isEqualTo(won);
        assertThat(api.history("")).hasSize(3);
    }

    @ParameterizedTest
    @EnumSource
    protected void aScopeSeesItsOwnEventsAndTellsOnlyAnOffset(Scope scope) {
        Api api = node.newTenant();
        long ofSubject = api.store("a", "r");
        if (isRefused(api, scope)) {
            return;
        }
        long ofResource = api.store("b", "r");
        api.store("a", "other");
        Api stranger = node.as(Node.unique("hidden"));
        stranger.store("a", "r");
        long ofStream = stranger.store("hidden", "hidden");
        long current = switch (scope) {
            case SUBJECT -> ofSubject;
            case RESOURCE -> ofResource;
            case STREAM -> ofStream;
        };
        for (long wrong : List.of(0L, current + 1)) {
            Reply lost = send(api, "1", "a", wrong, scope).join().expect(409);
            assertThat(lost.text("currentOffset")).isEqualTo(Long.toString(current));
            assertThat(lost.body()).doesNotContain("hidden", node.environment());
        }
        send(api, "1", "a", current, scope).join().expect(201);
    }

    @Test
    protected void zeroExpectsNoEventYetAndTheDefaultScopeIsTheSubject() {
        Api api = node.newTenant();
        api.store("other", "r");
        if (!isRefused(api, Scope.SUBJECT)) {
            api.publish(Api.event("a", "r"), "Expected-Offset", "0").expect(201);
            api.publish(Api.event("a", "r"), "Expected-Offset", "0").expect(409);
            assertThat(node.metric("wadi_published_total{outcome=\"conflict\"}"))
                    .isPositive();
        }
    }

    private boolean isRefused(Api api, Scope scope) {
        if (enforces(scope)) {
            return false;
        }
        assertThat(send(api, "1", "refused", 0, scope).join().expect(501).text("detail"))
                .contains(scope.toString());
        assertThat(api.history("type=refused")).isEmpty();
        return true;
    }

    private static List<Reply> all(List<CompletableFuture<Reply>> sent) {
        return sent.stream().map(CompletableFuture::join).toList();
    }

    private static CompletableFuture<Reply> send(Api api, String id, String type, long expected, Scope scope) {
        byte[] event =
                Api.event(type, "r").replace("}", ",\"id\":\"" + id + "\"}").getBytes(UTF_8);
        return api.sendAsync(
                "POST",
                Api.PUBLISH,
                event,
                "Expected-Offset",
                Long.toString(expected),
                "Expected-Scope",
                scope.toString());
    }
}
