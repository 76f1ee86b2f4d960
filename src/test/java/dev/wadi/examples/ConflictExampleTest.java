package dev.wadi.examples;

import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.RouteFolder;
import dev.wadi.testing.Subscriber;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("jetstream")
class ConflictExampleTest {
    private static String edit(Api api, long observed) {
        String event = Api.event("doc.edited", "a.b").replace("}", ",\"observedoffset\":\"" + observed + "\"}");
        return api.publish(event).expect(201).text("offset");
    }

    @Test
    void theTenantHearsOfAnEditThatMissedAnotherAndOfNoOther() {
        try (Node node = new RouteFolder().copyExample("conflict-detector.yaml").start();
                Subscriber conflicts =
                        node.as("t").webSocket("type=wadi.conflict").live()) {
            Api api = node.as("t");
            long first = Long.parseLong(edit(api, 0));
            api.store("doc.viewed", "a.b");
            api.store("doc.edited", "elsewhere");
            node.as("other").store("doc.edited", "a.b");
            // Takes the offsets past 9, where text and numbers sort differently.
            api.storeMany(10, 1);
            String second = edit(api, 4);
            String late = edit(api, 4);

            JsonNode conflict = conflicts.expect("wadi.conflict");
            assertThat(conflict.get("data").toString())
                    .isEqualTo("{\"offset\":\"%s\",\"observedOffset\":\"4\",\"previousOffset\":\"%s\"}", late, second);
            assertThat(conflict.get("resourceid").asText()).isEqualTo("a.b");
            assertThat(conflict.get("subject").asText()).isEqualTo("doc.edited");

            String unaware = edit(api, first);
            assertThat(conflicts.expect("wadi.conflict").at("/data/offset").asText())
                    .isEqualTo(unaware);
            assertThat(node.as("other").history("type=wadi.conflict")).isEmpty();
        }
    }
}
