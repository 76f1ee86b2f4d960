package dev.wadi.log.jetstream;

import io.nats.client.impl.NatsServerPool;
import io.nats.client.support.NatsUri;
import java.net.URISyntaxException;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/**
 * Keeps a connection trying. jnats closes one for good when every attempt of a round has failed on whether to use TLS, as
 * while the servers run with a mistaken configuration. So each round ends with a name that fails otherwise, undialled.
 */
final class EndlessPool extends NatsServerPool {
    private static final String NOWHERE = "end-of-round.invalid";

    private final Set<NatsUri> failed = new HashSet<>();
    private final NatsUri nowhere;

    EndlessPool() {
        try {
            nowhere = new NatsUri(NOWHERE);
        } catch (URISyntaxException impossible) {
            throw new AssertionError(impossible);
        }
    }

    @Override
    public synchronized @Nullable NatsUri nextServer() {
        if (failed.contains(peekNextServer())) {
            failed.clear();
            return nowhere;
        }
        return super.nextServer();
    }

    @Override
    public @Nullable List<String> resolveHostToIps(String host, boolean one, boolean withIpv6) {
        if (host.equals(NOWHERE)) {
            throw new IllegalStateException("No server of this round could be reached");
        }
        return super.resolveHostToIps(host, one, withIpv6);
    }

    @Override
    public synchronized void connectFailed(NatsUri server) {
        failed.add(server);
        super.connectFailed(server);
    }

    @Override
    public synchronized void connectSucceeded(NatsUri server) {
        failed.clear();
        super.connectSucceeded(server);
    }
}
