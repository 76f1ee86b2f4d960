package dev.wadi.bench;

import com.nimbusds.jose.JWSAlgorithm;
import com.nimbusds.jose.jwk.gen.RSAKeyGenerator;
import dev.wadi.testing.GatewayProcess;
import dev.wadi.testing.IdentityProvider;
import dev.wadi.testing.NatsServer;
import io.nats.client.Connection;
import io.nats.client.ErrorListener;
import io.nats.client.Nats;
import io.nats.client.Options;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;

/** The servers that rows share, so that each JVM warms up once. Each starts when a row first asks for it. */
final class Rig implements AutoCloseable {
    private final Rounds rounds;
    private final boolean cluster;
    private final Map<List<Object>, Figures> remembered = new HashMap<>();
    private List<NatsServer> nats = List.of();
    private IdentityProvider provider;
    private GatewayProcess gateway;
    private StockCamel stock;
    private ReplayLog replayLog;
    private volatile boolean closed;

    Rig(Rounds rounds, boolean cluster) {
        this.rounds = rounds;
        this.cluster = cluster;
    }

    Rounds rounds() {
        return rounds;
    }

    List<NatsServer> nats() {
        if (nats.isEmpty()) {
            nats = cluster ? NatsServer.cluster() : List.of(new NatsServer());
            Bench.say(
                    "nats-server %s: pid %s",
                    nats.get(0).client().getServerInfo().getVersion(), natsPids());
        }
        return nats;
    }

    List<Long> natsPids() {
        return nats().stream().map(NatsServer::pid).toList();
    }

    String natsUrls() {
        return NatsServer.urls(nats());
    }

    /** With jnats's defaults, but for a listener that does not log each turn of flow control. */
    Connection connect() throws Exception {
        return Nats.connect(new Options.Builder()
                .server(natsUrls())
                .errorListener(new ErrorListener() {})
                .build());
    }

    /** A peer's stream, on the same servers as Wadi's. Five letters make its subjects as long. */
    BenchStream newStream(String environment) {
        return BenchStream.create(nats().get(0).api(), environment, nats().size());
    }

    IdentityProvider provider() throws Exception {
        if (provider == null) {
            provider = new IdentityProvider(
                    new RSAKeyGenerator(2048).keyID("bench").generate(), JWSAlgorithm.RS256);
        }
        return provider;
    }

    /** A gateway as it is shipped, but for its heap. The caller closes it. */
    GatewayProcess newGateway(String environment) throws Exception {
        Map<String, String> settings = new HashMap<>(provider().settings());
        settings.put("WADI_NATS_URL", natsUrls());
        settings.put("WADI_ENVIRONMENT", environment);
        settings.put("JAVA_OPTS", "-Xmx512m " + System.getProperty("bench.gateway.options", ""));
        GatewayProcess started = new GatewayProcess(settings);
        Bench.say("Wadi: pid %d, port %d", started.pid(), started.port());
        return started;
    }

    Server server(GatewayProcess process, String environment) {
        return new Server(
                process.port(),
                new Meter(List.of(process.pid()), natsPids()),
                new BenchStream(nats.get(0).api(), environment));
    }

    Server wadi() throws Exception {
        if (gateway == null) {
            gateway = newGateway("local");
        }
        return server(gateway, "local");
    }

    Server stock() {
        if (stock == null) {
            stock = new StockCamel(natsUrls(), newStream("stock"));
            Bench.say("Stock Camel: pid %d", stock.pid());
        }
        return stock.server(natsPids());
    }

    /** Wadi's stream, filled. It is filled again only if another row has used it since. */
    ReplayLog replayLog(Setup setup) throws Exception {
        if (replayLog == null || !replayLog.isIntact(setup)) {
            replayLog = new ReplayLog(this, setup);
        }
        return replayLog;
    }

    /** Measures a peer once for all the rows that compare with the same work. */
    Figures once(String work, Setup setup, Callable<Figures> measure) throws Exception {
        List<Object> key = List.of(work, setup);
        if (!remembered.containsKey(key)) {
            remembered.put(key, measure.call());
        }
        return remembered.get(key);
    }

    /** After a void row: a gateway that has died, as it does when its heap is full, is replaced for the next. */
    synchronized void recover() {
        if (!closed && gateway != null && ProcessHandle.of(gateway.pid()).isEmpty()) {
            List<String> log = gateway.log().lines().toList();
            Bench.say(
                    "The gateway has ended:%n%s",
                    String.join("\n", log.subList(Math.max(0, log.size() - 10), log.size())));
            gateway.close();
            gateway = null;
        }
    }

    boolean isClosed() {
        return closed;
    }

    @Override
    public synchronized void close() {
        if (closed) {
            return;
        }
        closed = true;
        if (gateway != null) {
            // An orderly end lets a profiler write its file.
            gateway.stop();
            gateway.close();
        }
        if (stock != null) {
            stock.close();
        }
        if (provider != null) {
            provider.close();
        }
        nats.forEach(NatsServer::close);
    }
}
