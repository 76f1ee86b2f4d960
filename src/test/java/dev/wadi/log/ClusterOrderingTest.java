package dev.wadi.log;

import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Node;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Tag;

@Tag("jetstream")
class ClusterOrderingTest extends OrderingBehaviours {
    private final List<NatsServer> cluster = NatsServer.cluster();

    @Override
    protected Node start() {
        return new Node(cluster.get(0), "wadi.nats.url", NatsServer.urls(cluster));
    }

    @Override
    protected boolean enforces(Condition.Scope scope) {
        return switch (scope) {
            case SUBJECT -> !cluster.get(0).client().getServerInfo().isOlderThanVersion("2.9.21");
            case RESOURCE -> false;
            case STREAM -> true;
        };
    }

    @AfterAll
    @Override
    protected void stopNode() {
        super.stopNode();
        cluster.forEach(NatsServer::close);
    }
}
