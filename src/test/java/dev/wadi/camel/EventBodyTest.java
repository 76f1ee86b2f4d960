package dev.wadi.camel;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.consume.ConsumerStats;
import dev.wadi.event.EventParser;
import dev.wadi.log.Subjects;
import dev.wadi.log.memory.MemoryLog;
import dev.wadi.subscribe.Notice;
import java.util.List;
import java.util.Map;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.mock.MockEndpoint;
import org.apache.camel.model.dataformat.JsonLibrary;
import org.apache.camel.test.junit6.CamelTestSupport;
import org.junit.jupiter.api.Test;

/** Messages on their way into the log and out of it, in a plain Camel context. */
class EventBodyTest extends CamelTestSupport {
    public record Order(String sku, int count) {}

    @Override
    protected CamelContext createCamelContext() throws Exception {
        CamelContext camel = super.createCamelContext();
        MemoryLog log = new MemoryLog(100, 1 << 20);
        RouteEvents events = new RouteEvents(new EventParser(200, 1000), new Subjects("test"));
        camel.addComponent(
                "eventlog", new EventLogComponent(log, log, events, name -> new ConsumerStats(), "test", "node"));
        return camel;
    }

    @Override
    protected RouteBuilder createRouteBuilder() {
        return new RouteBuilder() {
            @Override
            public void configure() {
                from("eventlog:plain?types=plain").to("mock:plain");
                from("eventlog:orders?types=order")
                        .filter()
                        .jsonpath("$[?(@.count > 1)]")
                        .unmarshal()
                        .json(JsonLibrary.Jackson, Order.class)
                        .setHeader("CamelCloudEventType", constant("plain"))
                        .setHeader("CamelCloudEventResourceid", simple("${body.sku}"))
                        .to("eventlog:store");
            }
        };
    }

    @Test
    void anObjectFromJacksonIsStoredAsJson() throws Exception {
        MockEndpoint plain = getMockEndpoint("mock:plain");
        plain.expectedBodiesReceived("{\"sku\":\"b\",\"count\":2}");
        plain.expectedHeaderReceived("CamelCloudEventResourceid", "b");

        store("order", "application/json", new Order("a", 1));
        store("order", "application/json", new Order("b", 2));

        plain.assertIsSatisfied();
    }

    @Test
    void eachKindOfBodyComesBack() throws Exception {
        MockEndpoint plain = getMockEndpoint("mock:plain");
        plain.expectedMessageCount(5);

        store("plain", "application/json", "{\"b\":1.10,\"a\":1e3}");
        store("plain", "application/json", Map.of("list", List.of(1)));
        store("plain", "text/plain", "zwölf \"Boxer\" ${body}");
        store("plain", "image/png", new byte[] {0, -1});
        store("plain", "application/json", null);

        plain.assertIsSatisfied();
        assertThat(plain.getExchanges())
                .map(exchange -> exchange.getIn().getBody())
                .containsExactly(
                        "{\"b\":1.10,\"a\":1e3}",
                        "{\"list\":[1]}",
                        "zwölf \"Boxer\" ${body}",
                        new byte[] {0, -1},
                        null);
    }

    @Test
    void aBodyThatIsNotTheJsonItClaimsIsRefused() {
        assertThat(store("plain", "application/json", "{oops").getException()).hasMessageContaining("not valid JSON");
    }

    @Test
    void neitherAHeaderNorTheBodySuppliesTheTenant() {
        Exchange sent = template.send("eventlog:store", exchange -> {
            exchange.getIn().setHeader("CamelCloudEventCustomerid", "victim");
            exchange.getIn().setBody("{\"type\":\"a\",\"source\":\"/s\",\"customerid\":\"victim\"}");
        });

        assertThat(sent.getException()).hasMessageContaining("has no tenant");
    }

    @Test
    void aRouteMayPublishAConflictButNoNotice() {
        assertThat(Notice.Kind.values())
                .allSatisfy(notice -> assertThat(
                                store(notice.type(), "text/plain", "x").getException())
                        .hasMessageContaining("reserved"));
        assertThat(store("wadi.conflict", "text/plain", "x").getIn().getHeader("WadiOffset"))
                .isEqualTo(1L);
    }

    private Exchange store(String type, String contentType, Object body) {
        return template.send("eventlog:store?tenant=acme", exchange -> {
            exchange.getIn().setHeader("CamelCloudEventType", type);
            exchange.getIn().setHeader("CamelCloudEventSource", "/test");
            exchange.getIn().setHeader("CamelCloudEventDataContentType", contentType);
            exchange.getIn().setBody(body);
        });
    }
}
