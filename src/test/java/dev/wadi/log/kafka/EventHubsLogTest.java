package dev.wadi.log.kafka;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.Map;
import org.junit.jupiter.api.Test;

class EventHubsLogTest extends TopicLogContract {
    private static final String KEY = "wadi.eventhubs.connection-string";
    private static final String AZURE =
            "Endpoint=sb://ns.servicebus.windows.net/;SharedAccessKeyName=n;SharedAccessKey=hidden=";

    EventHubsLogTest() {
        super(Flavour.EVENT_HUBS);
    }

    @Test
    void aConnectionStringGivesTheKafkaPortOrSaysWhatIsWrongWithoutShowingItself() {
        assertThat(EventHubs.properties(AZURE)).containsEntry("bootstrap.servers", "ns.servicebus.windows.net:9093");
        String local = broker.connectionString().replace("a+key", "hidden");
        Map.of(
                        local + ";EntityPath=one",
                        "namespace",
                        local + "\" other=\"",
                        "is not like",
                        local.replace("sb:", "https:"),
                        "is not like",
                        local.replace("SharedAccessKey=", "SharedAccessSignature="),
                        "Use a key",
                        local,
                        "Authentication failed")
                .forEach((text, cure) -> assertThatThrownBy(() -> flavour.openAsItIs(environment, KEY, text))
                        .hasMessageContaining(cure)
                        .hasMessageNotContaining("hidden"));
    }

    @Test
    void aCertificateThatIsNotTrustedStopsTheStart() {
        assertThatThrownBy(() -> flavour.openAsItIs(environment, "wadi.kafka.config", ""))
                .hasMessageContaining("certification path");
    }

    @Test
    void aMissingHubIsNamedAndNotCreated() throws Exception {
        assertThatThrownBy(() -> flavour.openAsItIs("absent")).hasMessageContainingAll("wadi-absent", "one partition");
        assertThat(broker.admin().listTopics().names().get()).noneMatch(topic -> topic.startsWith("wadi-absent"));
    }
}
