package dev.wadi.log;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.testing.Api;
import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Node;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;

@Tag("jetstream")
class JetStreamOrderingTest extends OrderingBehaviours {
    private final NatsServer nats = NatsServer.shared();

    @Override
    protected Node start() {
        return new Node(nats);
    }

    @Override
    protected boolean enforces(Condition.Scope scope) {
        return scope != Condition.Scope.RESOURCE
                || !nats.client().getServerInfo().isOlderThanVersion("2.11.0");
    }

    @Test
    void anObservedOffsetBecomesAHeaderAndGuardsNothing() throws Exception {
        Api api = node.newTenant();
        api.store("a", "r");
        String offset = api.publish(Api.event("a", "r").replace("}", ",\"observedoffset\":0}"))
                .expect(201)
                .text("offset");
        assertThat(nats.api()
                        .getMessage(node.stream(), Long.parseLong(offset))
                        .getHeaders()
                        .getFirst("Observed-Last-Subject-Sequence"))
                .isEqualTo("0");
    }
}
