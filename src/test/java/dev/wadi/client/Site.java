package dev.wadi.client;

import static dev.wadi.testing.Programs.unchecked;

import dev.wadi.auth.Scope;
import dev.wadi.testing.NatsServer;
import dev.wadi.testing.Node;
import dev.wadi.testing.Programs;
import io.nats.client.api.MessageInfo;
import java.util.HashMap;
import java.util.Map;

/** A NATS server and a gateway, either of which a test may restart, and the settings of a service that uses them. */
final class Site implements AutoCloseable {
    final NatsServer nats = new NatsServer();
    final String environment = Node.unique("e");
    private final int port = Programs.freePort();
    private final int internalPort = Programs.freePort();
    Node node;

    Site() {
        startGateway();
    }

    void startGateway() {
        node = new Node(
                nats,
                "wadi.environment",
                environment,
                "wadi.http.port",
                "" + port,
                "wadi.internal.port",
                "" + internalPort);
    }

    Map<String, String> settings(String transport, String service) {
        return new HashMap<>(Map.of(
                "eventing.transport",
                transport,
                "eventing.service-name",
                service,
                "eventing.environment",
                environment,
                "eventing.nats.url",
                nats.url(),
                "eventing.gateway.url",
                "http://127.0.0.1:" + port,
                "eventing.gateway.internal-url",
                "http://127.0.0.1:" + internalPort,
                "eventing.token",
                Node.token("platform", Scope.IMPERSONATE, Scope.ALL_TENANTS, Scope.SUBSCRIBE)));
    }

    MessageInfo stored(long offset) {
        return unchecked(() -> nats.api().getMessage(node.stream(), offset));
    }

    long lastOffset() {
        return unchecked(() -> nats.api().getStreamInfo(node.stream()))
                .getStreamState()
                .getLastSequence();
    }

    @Override
    public void close() {
        node.close();
        nats.close();
    }
}
