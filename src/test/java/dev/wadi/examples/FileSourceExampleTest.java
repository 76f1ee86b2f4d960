package dev.wadi.examples;

import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.Programs;
import dev.wadi.testing.RouteFolder;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;

class FileSourceExampleTest {
    @Test
    void filesBecomeTheTenantsEventsOnceAndABadOneIsSetAside() throws IOException {
        Path data = Programs.scratch("data");
        Path inbox = data.resolve("inbox");
        String event = "{\"id\":\"1\",\"type\":\"a\",\"source\":\"/f\",\"customerid\":\"other\",\"data\":{\"p\":2.50}}";
        try (Node node = new RouteFolder()
                .copyExample("file-source.yaml")
                .start("wadi.data.dir", data.toString(), "inbox.tenant", "t")) {
            Files.writeString(inbox.resolve("notes.txt"), Api.event("ignored", "r"));
            Files.writeString(inbox.resolve("one.json"), "\uFEFF" + event + "\r\n");
            Files.writeString(inbox.resolve("two.json"), "[" + event + "," + Api.event("b", "r") + "]");
            Files.writeString(inbox.resolve("bad.json"), "[" + Api.event("c", "r") + ",{}]");
            for (String moved : new String[] {".done/one.json", ".done/two.json", ".failed/bad.json"}) {
                eventually().until(() -> Files.exists(inbox.resolve(moved)));
            }
            assertThat(node.as("t").history(""))
                    .extracting(e -> e.get("type").asText())
                    .containsExactly("a", "b");
            assertThat(node.as("t").get(Api.EVENTS).body()).contains("{\"p\":2.50}");
            assertThat(node.as("other").history("")).isEmpty();
        }
    }
}
