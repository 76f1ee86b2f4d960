package dev.wadi.log;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class MemoryOrderingTest extends OrderingBehaviours {
    private static final String EVENT = "{\"type\":\"a\",\"source\":\"/x\"%s}";

    @Override
    protected Node start() {
        return new Node("wadi.log", "memory", "wadi.memory.size", "64KiB");
    }

    @Override
    protected boolean enforces(Condition.Scope scope) {
        return true;
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
                    -1                   | subject  |                         | Expected-Offset
                    1.0                  | subject  |                         | Expected-Offset
                    ''                   | subject  |                         | Expected-Offset
                    99999999999999999999 | subject  |                         | Expected-Offset
                    0                    | tenant   |                         | Expected-Scope
                    0                    | resource |                         | resourceid
                    0                    | subject  | ,"istransient":true     | Expected-Offset
                    0                    | subject  | ,"observedoffset":"1 x" | observedoffset
                    """)
    void whatCannotBeGuardedIsRefusedByName(String offset, String scope, String more, String field) {
        Api api = node.newTenant();
        Api.Reply reply = api.publish(
                EVENT.formatted(more == null ? "" : more), "Expected-Offset", offset, "Expected-Scope", scope);
        assertThat(reply.expect(400).text("field")).isEqualTo(field);
        assertThat(api.history("")).isEmpty();
    }

    @Test
    void aConditionNeedsAnOffsetAndExactlyOneEvent() {
        Api api = node.newTenant();
        String event = EVENT.formatted("");
        api.publish(event, "Expected-Scope", "stream").expect(400);
        api.publish(event, "Expected-Offset", "0", "Expected-Offset", "1").expect(400);
        api.publish("[" + event + "," + event + "]", "Expected-Offset", "0").expect(400);
        assertThat(api.history("")).isEmpty();
        api.publish("[" + event + "]", "Expected-Offset", "0").expect(200);
    }

    @Test
    void aRouteSetsAConditionForItsNextEventAlone() throws Exception {
        String tenant = Node.unique("t");
        String log = "eventlog:store?tenant=" + tenant;
        String event = EVENT.formatted("");
        CamelContext camel = node.gateway().camel();
        RouteBuilder.addRoutes(
                camel, routes -> routes.from("direct:twice").to(log).to(log));
        try (ProducerTemplate route = camel.createProducerTemplate()) {
            route.sendBodyAndHeader("direct:twice", event, "Expected-Offset", 0);
            assertThatThrownBy(() -> route.sendBodyAndHeader(log, event, "Expected-Offset", 0))
                    .rootCause()
                    .hasMessageContaining("The last offset in the scope 'subject'");
        }
    }

    @Test
    void aSubjectWhoseEventsHaveExpiredIsAtZeroAgain() {
        Api api = node.newTenant();
        long expired = api.store("a", "r");
        api.storeMany(100, 1000);
        Api.Reply lost = api.publish(Api.event("a", "r"), "Expected-Offset", Long.toString(expired));
        assertThat(lost.expect(409).text("currentOffset")).isEqualTo("0");
    }
}
