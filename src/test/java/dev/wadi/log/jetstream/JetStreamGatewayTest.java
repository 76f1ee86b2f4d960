package dev.wadi.log.jetstream;

import dev.wadi.log.GatewayBehaviours;
import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Node;
import io.nats.client.PurgeOptions;
import java.util.List;
import org.junit.jupiter.api.Tag;

@Tag("jetstream")
class JetStreamGatewayTest extends GatewayBehaviours {
    @Override
    protected List<String> settings() {
        return List.of();
    }

    @Override
    protected String healthCheck() {
        return "nats-jetstream";
    }

    @Override
    protected void expireThrough(Node node, long offset) throws Exception {
        NatsServer.shared()
                .api()
                .purgeStream(
                        node.stream(),
                        PurgeOptions.builder().sequence(offset + 1).build());
    }
}
