package dev.wadi.chaos;

import static dev.wadi.testing.Programs.eventually;

import dev.wadi.testing.GatewayProcess;
import dev.wadi.testing.Link;
import dev.wadi.testing.NatsServer;
import java.util.ArrayList;
import java.util.Collections;
import java.util.Comparator;
import java.util.List;
import java.util.Locale;
import java.util.Random;
import java.util.function.Consumer;

/** The ways in which a run breaks its site. */
enum Fault {
    KILL_STREAM_LEADER,
    KILL_META_LEADER,
    KILL_GATEWAY,
    PAUSE_SERVER,
    CUT_CLIENT_LINK,
    BLACK_HOLE_CLIENT_LINK,
    CUT_ROUTES,
    BLACK_HOLE_ROUTES,
    LOSE_QUORUM,
    ROLLING_RESTART,
    RESTART_REDIS,
    DELETE_FEED_CONSUMER,
    DELETE_ROUTE_CONSUMER;

    /** What a fault uses of its run. */
    interface Stage {
        /** Call it just before the damage, with what is hit. */
        void begin(String victim);

        /** Leaves the damage until all clients have got around it, or it is clear that they will not. */
        void hold();
    }

    /** Each kind comes once before any comes again. */
    static List<Fault> schedule(List<Fault> kinds, int count, Random random) {
        List<Fault> schedule = new ArrayList<>();
        while (schedule.size() < count) {
            List<Fault> round = new ArrayList<>(kinds);
            Collections.shuffle(round, random);
            schedule.addAll(round);
        }
        return schedule.subList(0, count);
    }

    boolean killsALeader() {
        return this == KILL_STREAM_LEADER || this == KILL_META_LEADER;
    }

    /** Does the damage, and undoes it. */
    void strike(Site site, Random random, Stage stage) {
        NatsServer leader = site.nats.leader(Site.STREAM);
        NatsServer likelyLeader = random.nextBoolean() ? leader : pick(site.nats.servers(), random);
        NatsServer busiest = Collections.max(
                site.nats.servers(),
                Comparator.comparingInt(server -> site.nats.entrance(server).connections()));
        switch (this) {
            case KILL_STREAM_LEADER -> kill(leader, leader, stage);
            case KILL_META_LEADER -> kill(site.nats.metaLeader(), leader, stage);
            case KILL_GATEWAY -> {
                GatewayProcess gateway = pick(site.gateways, random);
                stage.begin("gateway" + gateway.port());
                gateway.kill();
                stage.hold();
                gateway.start();
            }
            case PAUSE_SERVER -> {
                stage.begin(describe(likelyLeader, leader));
                likelyLeader.freeze(true);
                stage.hold();
                likelyLeader.freeze(false);
            }
            case CUT_CLIENT_LINK, BLACK_HOLE_CLIENT_LINK -> {
                stage.begin(describe(busiest, leader));
                sever(List.of(site.nats.entrance(busiest)), stage);
            }
            case CUT_ROUTES, BLACK_HOLE_ROUTES -> {
                stage.begin(describe(likelyLeader, leader));
                sever(site.nats.routes(likelyLeader), stage);
            }
            case LOSE_QUORUM -> {
                List<NatsServer> two = new ArrayList<>(site.nats.servers());
                NatsServer survivor = two.remove(random.nextInt(3));
                stage.begin("all but " + describe(survivor, leader));
                two.forEach(NatsServer::kill);
                Clock.sleep(random.nextInt(2000, 12_000));
                two.forEach(NatsServer::start);
            }
            case ROLLING_RESTART -> {
                stage.begin("each server and gateway");
                for (NatsServer server : site.nats.servers()) {
                    server.stop();
                    server.start();
                    site.awaitWhole();
                }
                for (GatewayProcess gateway : site.gateways) {
                    gateway.stop();
                    gateway.start();
                }
            }
            case RESTART_REDIS -> {
                stage.begin("redis");
                site.redis.kill();
                Clock.sleep(random.nextInt(2000));
                site.redis.start();
            }
            case DELETE_FEED_CONSUMER -> delete(leader, "pubsub-reader-.*", stage);
            case DELETE_ROUTE_CONSUMER -> delete(leader, Site.ROUTE + "|subscriber-nats", stage);
        }
    }

    private static void kill(NatsServer server, NatsServer leader, Stage stage) {
        stage.begin(describe(server, leader));
        server.kill();
        stage.hold();
        server.start();
    }

    private void sever(List<Link> links, Stage stage) {
        Consumer<Link> damage = this == CUT_CLIENT_LINK || this == CUT_ROUTES ? Link::cut : Link::blackHole;
        links.forEach(damage);
        stage.hold();
        links.forEach(Link::mend);
    }

    private static void delete(NatsServer server, String pattern, Stage stage) {
        List<String> names = eventually()
                .ignoreExceptions()
                .until(
                        () -> server.api().getConsumerNames(Site.STREAM).stream()
                                .filter(name -> name.matches(pattern))
                                .toList(),
                        found -> found.size() >= 2);
        stage.begin(names.size() + " consumers");
        for (String name : names) {
            // Not waited for, as the consumer of a gateway that was killed may be gone already.
            server.client().publish("$JS.API.CONSUMER.DELETE." + Site.STREAM + "." + name, "_INBOX.unread", null);
        }
    }

    private static String describe(NatsServer server, NatsServer leader) {
        return server.name() + (server.equals(leader) ? " (leader)" : "");
    }

    private static <T> T pick(List<T> choices, Random random) {
        return choices.get(random.nextInt(choices.size()));
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
