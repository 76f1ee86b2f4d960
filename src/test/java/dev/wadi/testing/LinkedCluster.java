package dev.wadi.testing;

import static dev.wadi.testing.Programs.eventually;

import com.fasterxml.jackson.databind.JsonNode;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Optional;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/** Three NATS servers that reach each other, and that clients reach, only over {@link Link}s. */
public final class LinkedCluster implements AutoCloseable {
    private record Route(int from, int to, Link link) {}

    private final List<NatsServer> servers = new ArrayList<>();
    private final List<Link> entrances = new ArrayList<>();
    private final List<Route> routes = new ArrayList<>();
    private final List<Api> monitors = new ArrayList<>();

    /** The address that the servers tell each other, so that gossip opens no way around the links. */
    private final Link nowhere;

    public LinkedCluster() {
        int[] ports = IntStream.generate(Programs::freePort).limit(3).toArray();
        nowhere = new Link(ports[0]);
        nowhere.cut();
        for (int from = 0; from < ports.length; from++) {
            List<String> urls = new ArrayList<>();
            for (int to = 0; to < ports.length; to++) {
                if (to != from) {
                    Link link = new Link(ports[to]);
                    routes.add(new Route(from, to, link));
                    urls.add('"' + link.url() + '"');
                }
            }
            int monitor = Programs.freePort();
            monitors.add(new Api("http://127.0.0.1:" + monitor, null));
            servers.add(new NatsServer("""
                    http: 127.0.0.1:%d
                    cluster { name: test, listen: 127.0.0.1:%d, advertise: "127.0.0.1:%d", no_advertise: true, routes: %s }
                    """.formatted(monitor, ports[from], nowhere.port(), urls)));
            entrances.add(new Link(servers.get(from).port()));
        }
        metaLeader();
    }

    public List<NatsServer> servers() {
        return servers;
    }

    /** For clients. */
    public String urls() {
        return entrances.stream().map(Link::url).collect(Collectors.joining(","));
    }

    /** The link over which clients reach a server. */
    public Link entrance(NatsServer server) {
        return entrances.get(servers.indexOf(server));
    }

    /** The links between a server and the other two. */
    public List<Link> routes(NatsServer server) {
        int index = servers.indexOf(server);
        return routes.stream()
                .filter(route -> route.from() == index || route.to() == index)
                .map(Route::link)
                .toList();
    }

    /** Waits until all three name the same one. */
    public NatsServer metaLeader() {
        return agreed("/meta_cluster/leader", null);
    }

    /** Waits until all three name the same one. */
    public NatsServer leader(String stream) {
        return agreed("/cluster/leader", stream);
    }

    /** What one server says of its own replica of a stream, or with null of its JetStream as a whole. */
    public JsonNode report(NatsServer server, String stream) {
        JsonNode all =
                monitors.get(servers.indexOf(server)).get("/jsz?streams=true").json();
        for (JsonNode detail : all.at("/account_details/0/stream_detail")) {
            if (detail.path("name").asText().equals(stream)) {
                return detail;
            }
        }
        return all;
    }

    private NatsServer agreed(String pointer, String stream) {
        return eventually()
                .pollInterval(Duration.ofMillis(200))
                .ignoreExceptions()
                .until(
                        () -> {
                            List<String> names = servers.stream()
                                    .map(server ->
                                            report(server, stream).at(pointer).asText())
                                    .distinct()
                                    .toList();
                            return servers.stream()
                                    .filter(server -> names.equals(List.of(server.name())))
                                    .findFirst();
                        },
                        Optional::isPresent)
                .orElseThrow();
    }

    @Override
    public void close() {
        servers.forEach(NatsServer::close);
        Stream.concat(entrances.stream(), routes.stream().map(Route::link)).forEach(Link::close);
        nowhere.close();
    }
}
