package dev.wadi.examples;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.RouteFolder;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class ValidationExampleTest {
    private static final RouteFolder FOLDER =
            new RouteFolder().copyExample("publish.yaml").copyExample("order.schema.json");
    private static final Node NODE = FOLDER.start();

    private final Api api = NODE.newTenant();

    @AfterAll
    static void stop() {
        NODE.close();
    }

    private static String event(String type, String data) {
        return "{\"type\":\"" + type + "\",\"source\":\"/s\",\"data\":" + data + "}";
    }

    @Test
    void theExampleIsTheShippedFlowWithStepsAdded() {
        assertThat(FOLDER.read("publish.yaml").lines().toList())
                .as("routes/examples/publish.yaml, which must follow routes/publish.yaml")
                .containsSubsequence(
                        new RouteFolder().read("publish.yaml").lines().toList());
    }

    @Test
    void everyOrderOfABatchIsRedactedAndNothingElseChanges() {
        String data = "{\"orderId\":\"größe😀\\u0041\", \"card\":{\"number\":%s,\"n\":811223344556677889},"
                + "\"total\":2.50,\"contacts\":[{\"email\":%s},{\"e\":1E40,\"email\":%s}],\"email\":\"stays\"}";
        String order = data.formatted("4111111111111111", "\"a\\\"@example.com\"", "{\"work\":[\"b@example.com\"]}");
        String other = "{\"card\":{\"number\":7}}";
        api.publish("[" + event("order.a", order) + "," + event("other", other) + "," + event("order.b", order) + "]")
                .expect(200);
        String mask = "\"[redacted]\"";
        assertThat(api.get(Api.EVENTS).body())
                .containsSubsequence(data.formatted(mask, mask, mask), other, data.formatted(mask, mask, mask))
                .doesNotContain("4111111111111111", "example.com");
    }

    @Test
    void dataThatBreaksTheSchemaIsA400ThatNamesTheCauseAndStoresNoneOfItsBatch() {
        String good = event("order.a", "{\"orderId\":\"1\",\"total\":1}");
        String bad = event("order.a", "{\"total\":-1}");
        assertThat(api.publish(bad).expect(400).text("detail"))
                .contains("orderId", "total", "minimum")
                .doesNotContain("Exchange", "batch");
        assertThat(api.publish("[" + good + "," + bad + "]").expect(400).text("detail"))
                .contains("index 1", "orderId");
        api.publish(Api.event("order.a", "no-data")).expect(400);
        api.publish(
                        "not JSON",
                        "ce-specversion",
                        "1.0",
                        "ce-id",
                        "1",
                        "ce-type",
                        "order.a",
                        "ce-source",
                        "/s",
                        "Content-Type",
                        "text/plain")
                .expect(400);
        assertThat(api.history("")).isEmpty();
    }
}
