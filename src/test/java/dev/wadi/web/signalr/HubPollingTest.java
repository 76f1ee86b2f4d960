package dev.wadi.web.signalr;

import static dev.wadi.web.signalr.HubClient.HUB;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.auth.Caller;
import dev.wadi.auth.SasToken;
import dev.wadi.auth.Scope;
import dev.wadi.event.Patterns;
import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import org.junit.jupiter.api.Test;

class HubPollingTest extends HubBehaviours {
    @Override
    HubClient dial(Api api, String hub) {
        return new HubClient.Polling(api, hub);
    }

    private Api user(String tenant, String user) {
        Instant expiry = Instant.now().plusSeconds(600);
        Set<Scope> scopes = Set.of(Scope.SUBSCRIBE, Scope.ALL_TENANTS);
        return node.withToken(SasToken.sign(
                new Caller(tenant, user, null, null, expiry, scopes, Patterns.ANY, Patterns.ANY), Node.SECRET));
    }

    @Test
    void negotiationAnswersBothVersions() {
        Api api = node.newTenant();
        Api.Reply old = api.post(HUB + "/negotiate", "").expect(200);
        assertThat(old.text("negotiateVersion")).isEqualTo("0");
        String path = HUB + "?id=" + old.text("connectionId");
        api.get(path).expect(200);
        api.send("DELETE", path, null).expect(202);

        Api.Reply newer = api.post(HUB + "/negotiate?negotiateVersion=7&useStatefulReconnect=true", "");
        assertThat(newer.text("negotiateVersion")).isEqualTo("1");
        assertThat(newer.json().has("useStatefulReconnect")).isFalse();
        node.withToken(null).post(HUB + "/negotiate", "").expect(401);
    }

    @Test
    void aConnectionBelongsToItsTenantItsUserAndItsHub() {
        HubClient.Polling client = (HubClient.Polling) greeted(user("a", "ann"));
        for (Api stranger : List.of(user("b", "ann"), user("a", "bob"), user("a", null))) {
            for (String method : List.of("GET", "POST", "DELETE")) {
                stranger.send(method, client.path, null).expect(404);
            }
        }
        user("a", "ann").get(client.path.replace(HUB, HUB + "-all")).expect(404);
        node.withToken(null).get(client.path).expect(401);
        assertThat(client.invoke("Subscribe", "{'subscriptionId':'s'}")).isEmpty();
    }

    @Test
    void aSecondPollTakesThePlaceOfOneThatWaits() {
        Api api = node.newTenant();
        String path = HUB + "?id=" + HubClient.negotiate(api, HUB);
        api.get(path).expect(200);
        var one = api.sendAsync("GET", path, null);
        var other = api.sendAsync("GET", path, null);
        one.applyToEither(other, reply -> reply).join().expect(204);

        api.post(path, "{\"protocol\":\"json\",\"version\":0}\u001e").expect(200);
        assertThat(one.join().body() + other.join().body()).isEqualTo("{}\u001e");
        api.send("DELETE", path, null).expect(202);
    }

    @Test
    void aPollNeverRevivesAConnectionThatHasEnded() {
        Api api = node.newTenant();
        HubClient.Polling client = (HubClient.Polling) greeted(api);
        client.close();
        api.get(client.path).expect(204);
        api.get(HUB + "?id=unknown").expect(404);
        api.get(HUB).expect(400);
    }

    @Test
    void aTenantHasAQuotaOfConnectionsAndAnotherNodeKnowsNoneOfThem() {
        try (Node strict = new Node("wadi.quotas.polling-connections", "1");
                HubClient first = dial(strict.as("a"), HUB);
                HubClient neighbour = dial(strict.as("b"), HUB)) {
            first.greet();
            neighbour.greet();
            String path = HUB + "?id=" + HubClient.negotiate(strict.as("a"), HUB);
            strict.as("a").get(path).expect(429);
            assertThat(node.as("a").get(path).expect(404).text("detail")).contains("sticky");
        }
    }

    @Test
    void aRequestThatIsTooLargeIsRefusedWhole() {
        Api api = node.newTenant();
        HubClient.Polling client = (HubClient.Polling) greeted(api);
        api.post(client.path, "x".repeat(2 << 20)).expect(413);
        assertThat(client.invoke("Subscribe", "{'subscriptionId':'s'}")).isEmpty();
    }
}
