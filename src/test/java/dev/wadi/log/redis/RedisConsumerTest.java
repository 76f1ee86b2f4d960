package dev.wadi.log.redis;

import dev.wadi.consume.ServerConsumerContract;
import dev.wadi.log.EventLog;
import dev.wadi.testing.RedisServer;
import io.vertx.core.Vertx;
import java.time.Duration;
import org.junit.jupiter.api.AfterAll;

class RedisConsumerTest extends ServerConsumerContract {
    private static final RedisServer REDIS = new RedisServer("appendonly yes");
    private static final Vertx VERTX = Vertx.vertx();

    @AfterAll
    static void stop() {
        VERTX.close();
        REDIS.close();
    }

    @Override
    protected EventLog open() throws Exception {
        return RedisLogTest.open(VERTX, REDIS, environment, Duration.ofDays(7));
    }

    @Override
    protected void expireThrough(long offset) {
        RedisLogTest.expireThrough(REDIS, environment, offset);
    }

    @Override
    protected void deleteLog() {
        REDIS.command("DEL", RedisLogTest.key(environment));
    }
}
