package dev.wadi.bench;

import dev.wadi.log.Outgoing;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Redis;
import io.vertx.redis.client.RedisConnection;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.Consumer;

/** A Redis stream through the client that Wadi uses. */
final class BareRedis implements LogRows.Bare {
    private final RedisConnection connection;
    private final int pageSize;
    private String last = "0";

    BareRedis(Redis client, int batch) {
        this.pageSize = batch;
        connection = client.connect().toCompletionStage().toCompletableFuture().join();
    }

    @Override
    public CompletableFuture<?> publish(List<Outgoing> batch) {
        return connection
                .batch(batch.stream()
                        .map(event -> Request.cmd(Command.XADD)
                                .arg("bare")
                                .arg("*")
                                .arg("event")
                                .arg(event.json()))
                        .toList())
                .toCompletionStage()
                .toCompletableFuture();
    }

    @Override
    public void replay(int count, Consumer<byte[]> reader) {
        for (int read = 0; read < count; read += pageSize) {
            Request range = Request.cmd(Command.XRANGE)
                    .arg("bare")
                    .arg("(" + last)
                    .arg("+")
                    .arg("COUNT")
                    .arg(pageSize);
            Response page = connection
                    .send(range)
                    .toCompletionStage()
                    .toCompletableFuture()
                    .join();
            page.forEach(entry -> reader.accept(entry.get(1).get(1).toBytes()));
            last = page.get(pageSize - 1).get(0).toString();
        }
    }
}
