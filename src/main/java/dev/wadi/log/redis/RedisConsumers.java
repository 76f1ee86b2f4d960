package dev.wadi.log.redis;

import dev.wadi.event.Json;
import dev.wadi.log.Bounds;
import dev.wadi.log.Consumers;
import dev.wadi.log.DeadLetters;
import dev.wadi.log.Entry;
import dev.wadi.log.Parcels;
import dev.wadi.log.Positions;
import dev.wadi.log.Pull;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Response;
import java.util.Objects;
import org.jspecify.annotations.Nullable;

/** Consumers as consumer groups of the stream, and their positions in a hash beside it. */
record RedisConsumers(Link link, RedisReader reader) implements Consumers, Positions {
    private static final String POSITIONS = "positions";

    @Override
    public Bounds bounds(Spec consumer) {
        return reader.bounds();
    }

    @Override
    public void declare(Spec consumer, long from) {
        consumer.requireWholeLog();
        link.call(link.script("declare").arg(consumer.name()).arg(from));
    }

    @Override
    public @Nullable Progress progress(Spec consumer) {
        Response answer = link.call(link.script("progress").arg(consumer.name()));
        return answer.size() == 0
                ? null
                : new Progress(
                        answer.get(0).toString(),
                        answer.get(1).toLong(),
                        answer.get(2).toLong(),
                        answer.get(3).toLong());
    }

    @Override
    public Pull pull(Spec consumer) {
        String beginning = reader.subjects().beginning(consumer.slice());
        GroupPull.Queue queue = new GroupPull.Queue(
                "log",
                consumer.name(),
                consumer.maxPending(),
                consumer.ackWait(),
                stored -> stored.subject().startsWith(beginning)
                        ? reader.decoder().decode(stored, consumer.headersOnly())
                        : null);
        return new GroupPull(link, queue, new Doorbell(link.another()));
    }

    @Override
    public long previous(@Nullable String stream, Entry entry) {
        return link.call(link.script("previous").arg(entry.offset())).toLong();
    }

    @Override
    public void delete(@Nullable String stream, String name) {
        link.call(link.script("delete").arg(name));
    }

    @Override
    public Positions positions() {
        return this;
    }

    @Override
    public DeadLetters deadLetters() {
        return new RedisDeadLetters(link);
    }

    @Override
    public @Nullable Position find(String consumer) {
        Response saved = link.find(link.command(Command.HGET, POSITIONS).arg(consumer));
        return saved == null ? null : Parcels.head(saved.toBytes(), Position.class);
    }

    @Override
    public Position establish(String consumer, Position first) {
        link.call(link.command(Command.HSETNX, POSITIONS).arg(consumer).arg(Json.bytes(first)));
        return Objects.requireNonNullElse(find(consumer), first);
    }

    @Override
    public void save(String consumer, Position position) {
        link.call(link.command(Command.HSET, POSITIONS).arg(consumer).arg(Json.bytes(position)));
    }

    @Override
    public void remove(String consumer) {
        link.call(link.command(Command.HDEL, POSITIONS).arg(consumer));
    }
}
