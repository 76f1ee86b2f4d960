package dev.wadi.log.kafka;

import dev.wadi.log.GatewayBehaviours;
import dev.wadi.testing.KafkaBroker;
import dev.wadi.testing.Node;
import java.util.List;

class EventHubsGatewayTest extends GatewayBehaviours {
    @Override
    protected List<String> settings() {
        Flavour.EVENT_HUBS.provision(environment);
        return Flavour.EVENT_HUBS.settings();
    }

    @Override
    protected String healthCheck() {
        return "azure-event-hubs";
    }

    @Override
    protected void expireThrough(Node node, long offset) {
        KafkaBroker.shared().expireThrough(Flavour.topic(environment), offset);
    }
}
