package dev.wadi.web.signalr;

import static dev.wadi.testing.Programs.eventually;
import static dev.wadi.web.signalr.HubClient.HUB;
import static dev.wadi.web.signalr.HubClient.call;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.node.ObjectNode;
import dev.wadi.auth.Scope;
import dev.wadi.event.Json;
import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.Subscriber;
import dev.wadi.web.SubscriptionBehaviours;
import io.netty.handler.codec.http.QueryStringDecoder;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.junit.jupiter.api.Test;

/** What a hub does over either transport. */
abstract class HubBehaviours extends SubscriptionBehaviours {
    abstract HubClient dial(Api api, String hub);

    HubClient greeted(Api api) {
        return closedAfterwards(dial(api, HUB)).greet();
    }

    @Override
    protected Subscriber connect(Api api, String query) {
        Map<String, List<String>> asked = new QueryStringDecoder(query, false).parameters();
        Function<String, String> one =
                name -> asked.containsKey(name) ? asked.get(name).get(0) : null;
        ObjectNode order = Json.MAPPER.createObjectNode().put("subscriptionId", "s");
        order.putObject("filter")
                .put("expression", one.apply("filter"))
                .putPOJO("types", asked.get("type"))
                .putPOJO("resources", asked.get("resource"))
                .putPOJO("sources", asked.get("source"));
        String from = asked.containsKey("after") ? "" + (Long.parseLong(one.apply("after")) + 1) : one.apply("from");
        boolean replay = asked.containsKey("to");
        if (replay) {
            order.put("from", from).put("to", one.apply("to"));
        } else if (from != null && from.matches("[0-9]+")) {
            order.putObject("condition")
                    .put("offset", 300)
                    .put("offsetPoint", from)
                    .put("epoch", one.apply("epoch"));
        } else {
            order.putObject("condition").put("offset", from);
        }
        HubClient client = dial(api, HUB).greet();
        assertThat(client.invoke(
                        replay ? "Replay" : "Subscribe", order.toString().replace("'", "\\u0027")))
                .isEmpty();
        return client;
    }

    @Test
    void theHandshakeAndCallsMayShareAMessageOrBeCutAnywhere() {
        String hello =
                HubClient.HANDSHAKE + call(null, "Subscribe", "{'subscriptionId':'s','condition':{'offset':200}}");
        closedAfterwards(dial(node.newTenant(), HUB)).send(hello).live();
        HubClient pieces = closedAfterwards(dial(node.newTenant(), HUB));
        pieces.send(hello.substring(0, 9)).send(hello.substring(9, 50)).send(hello.substring(50));
        pieces.live();
    }

    @Test
    void aHandshakeForAnotherProtocolIsRefusedWithTheCure() {
        HubClient client = dial(node.newTenant(), HUB).send("{'protocol':'messagepack','version':1}\u001e");
        assertThat(client.answer().get("error").asText()).contains("JSON only");
    }

    @Test
    void namesMatchInAnyLetterCaseAndNoticesNameTheirSubscription() {
        Api api = node.newTenant();
        api.store("unwanted", "r");
        api.store("wanted", "r");
        HubClient client = greeted(api);
        String order = "{'SubscriptionID':'one','Filter':{'TYPES':['wanted']},'Condition':{'Offset':'Beginning'}}";
        assertThat(client.invoke("subscribe", order)).isEmpty();
        assertThat(client.expect("wadi.subscribed").get("subscriptionid").asText())
                .isEqualTo("one");
        client.expect("wanted");
    }

    @Test
    void aTabBetweenTokensArrivesAsItWasWritten() {
        Api api = node.newTenant();
        Subscriber client = subscribe(api, "").live();
        api.publish("{\"type\":\"t\",\"source\":\"/s\",\"data\":[1,\t2]}").expect(201);
        assertThat(client.nextText()).endsWith("[1,\t2]}");
    }

    @Test
    void aMalformedCallGetsAnErrorAndTheConnectionGoesOn() {
        HubClient client = greeted(node.newTenant());
        Map.of(
                        "", "one argument",
                        "7", "must be an object",
                        "{}", "subscriptionId",
                        "{'subscriptionId':'s','filter':{'type':['a']}}", "no member 'type'",
                        "{'subscriptionId':'s','filter':{'types':[{}]}}", "takes a string",
                        "{'subscriptionId':'s','filter':{'expression':'type ='}}", "filter",
                        "{'subscriptionId':'s','condition':{'offset':42}}", "offsetPoint",
                        "{'subscriptionId':'s','condition':{'offset':300}}", "offsetPoint")
                .forEach((argument, cure) -> assertThat(client.invoke("Subscribe", argument))
                        .startsWith("4400: ")
                        .contains(cure));
        assertThat(client.invoke("Replay", "{'subscriptionId':'s','from':9,'to':2}"))
                .contains("Swap");
        assertThat(client.invoke("Publish", "1")).contains("no method 'Publish'");
        assertThat(client.send("{'type':4,'invocationId':'x'}\u001e").answer().has("error"))
                .isTrue();
        for (String unanswerable : List.of("not json\u001e", call(null, "Subscribe", "{}"))) {
            assertThat(client.send(unanswerable).answer().get("target").asText())
                    .isEqualTo("Error");
        }
        assertThat(client.invoke("Subscribe", "{'subscriptionId':'s'}")).isEmpty();
        client.live();
    }

    @Test
    void callsTakeEffectInOrderEvenWhileAFilterIsParsed() {
        Api api = node.newTenant();
        HubClient client = greeted(api);
        String slow = "{'subscriptionId':'%s','filter':{'expression':'NOT EXISTS " + Node.unique("a") + "%<s'}}";
        client.send(call("1", "Subscribe", slow.formatted("gone"))
                + call("2", "Unsubscribe", "'gone'")
                + call("3", "Subscribe", slow.formatted("kept"))
                + call("4", "Subscribe", "{'subscriptionId':'kept','filter':{'types':['wanted']}}"));
        assertThat(List.of(client.answer(), client.answer(), client.answer(), client.answer()))
                .map(JsonNode::toString)
                .containsExactlyElementsOf(List.of(1, 2, 3, 4).stream()
                        .map("{\"type\":3,\"invocationId\":\"%d\"}"::formatted)
                        .toList());
        api.store("unwanted", "r");
        List<Long> wanted = List.of(api.store("wanted", "r"), api.store("wanted", "r"));
        assertThat(client.offsets(2)).isEqualTo(wanted);
    }

    @Test
    void aConnectionHasAHundredSubscriptionsAndAReplayThatEndsFreesItsPlace() {
        HubClient client = greeted(node.newTenant());
        for (int i = 1; i < 100; i++) {
            assertThat(client.invoke("Subscribe", "{'subscriptionId':'s" + i + "'}"))
                    .isEmpty();
            client.live();
        }
        assertThat(client.invoke("Replay", "{'subscriptionId':'replay'}")).isEmpty();
        client.expect("wadi.subscribed");
        client.expect("wadi.end");
        assertThat(client.invoke("Subscribe", "{'subscriptionId':'s100'}")).isEmpty();
        assertThat(client.invoke("Subscribe", "{'subscriptionId':'s101'}")).startsWith("4429: ");
        assertThat(client.invoke("Subscribe", "{'subscriptionId':'s1'}")).isEmpty();
    }

    @Test
    void aRefreshIsTakenForTheSameTenantOnly() {
        String tenant = Node.unique("t");
        HubClient client = greeted(node.as(tenant));
        assertThat(client.invoke("Refresh", "'" + Node.token("other") + "'")).startsWith("4403: ");
        assertThat(client.invoke("Refresh", "'" + Node.token(tenant, Scope.PUBLISH) + "'"))
                .startsWith("4403: ");
        assertThat(client.invoke("Refresh", "'cid=t&ex=1&sig=x'")).startsWith("4401: ");
        assertThat(client.invoke(
                        "Refresh", "'" + Node.token(tenant, Instant.now().plusSeconds(3)) + "'"))
                .isEmpty();
        JsonNode close = client.answer();
        assertThat(close.get("error").asText()).startsWith("4401: ");
        assertThat(close.get("allowReconnect").asBoolean()).isTrue();
    }

    @Test
    void theHubForAllTenantsNeedsItsScope() {
        node.newTenant().post(HUB + "-all/negotiate", "").expect(403);
        Api operator = node.withToken(Node.token("operator", Scope.ALL_TENANTS));
        HubClient client = closedAfterwards(dial(operator, HUB + "-all")).greet();
        assertThat(client.invoke("Subscribe", "{'subscriptionId':'s'}")).isEmpty();
        List<Long> stored =
                List.of(node.newTenant().store("t", "r"), node.newTenant().store("t", "r"));
        assertThat(client.offsets(2)).isEqualTo(stored);
    }

    @Test
    void aMessageThatNeverEndsClosesTheConnection() {
        HubClient client = greeted(node.newTenant());
        client.send("x".repeat(40_000)).send("x".repeat(40_000));
        assertThat(client.closeCode()).isEqualTo(4413);
    }

    @Test
    void aClientThatCallsButNeverReadsIsDisconnected() {
        eventually().until(() -> node.metric("wadi_connections") == 0);
        HubClient client = greeted(node.newTenant());
        client.pause();
        String call = call("i".repeat(50_000), "Unsubscribe", "'s'");
        for (int i = 0; i < 2000 && node.metric("wadi_connections") > 0; i++) {
            client.send(call);
        }
        assertThat(node.metric("wadi_connections")).isZero();
    }
}
