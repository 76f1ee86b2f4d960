package dev.wadi;

import dev.wadi.bus.Bus;
import dev.wadi.bus.Channels;
import dev.wadi.bus.LocalBus;
import dev.wadi.bus.NatsBus;
import dev.wadi.bus.RedisBus;
import dev.wadi.bus.Relay;
import dev.wadi.log.EventLog;
import dev.wadi.log.Subjects;
import dev.wadi.log.jetstream.JetStreamLog;
import dev.wadi.settings.BadSetting;
import dev.wadi.settings.Key;
import dev.wadi.settings.Settings;
import io.vertx.core.Vertx;

/** The way of transient events between nodes, as the settings choose it. */
record Buses(Settings settings, Vertx vertx) {
    Relay relay(EventLog log) {
        String environment = settings.get(Key.ENVIRONMENT);
        boolean single = settings.get(Key.TRANSIENT_CHANNELS).equals("single");
        return new Relay(bus(log), new Channels(environment, single), new Subjects(environment), settings.node());
    }

    private Bus bus(EventLog log) {
        String usual =
                settings.get(Key.REDIS_URL).isPresent() ? "redis" : log instanceof JetStreamLog ? "nats" : "in-process";
        return switch (settings.get(Key.TRANSIENT).orElse(usual)) {
            case "redis" -> new RedisBus(vertx, new Backends(settings, vertx).redisAddress(Key.TRANSIENT));
            case "nats" -> {
                if (log instanceof JetStreamLog jetStream) {
                    yield new NatsBus(jetStream.connection());
                }
                throw new BadSetting(
                        Key.TRANSIENT, "can be nats only with " + Key.LOG + "=jetstream, whose connection it shares");
            }
            default -> new LocalBus();
        };
    }
}
