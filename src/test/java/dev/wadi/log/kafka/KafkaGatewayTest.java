package dev.wadi.log.kafka;

import dev.wadi.log.Condition;
import dev.wadi.log.GatewayBehaviours;
import dev.wadi.log.OrderingBehaviours;
import dev.wadi.testing.KafkaBroker;
import dev.wadi.testing.Node;
import java.util.List;
import org.junit.jupiter.api.Nested;

class KafkaGatewayTest extends GatewayBehaviours {
    @Override
    protected List<String> settings() {
        return Flavour.KAFKA.settings();
    }

    @Override
    protected String healthCheck() {
        return "kafka";
    }

    @Override
    protected void expireThrough(Node node, long offset) {
        KafkaBroker.shared().expireThrough(Flavour.topic(environment), offset);
    }

    @Nested
    class Ordering extends OrderingBehaviours {
        @Override
        protected Node start() {
            return new Node(settings().toArray(String[]::new));
        }

        @Override
        protected boolean enforces(Condition.Scope scope) {
            return false;
        }
    }
}
