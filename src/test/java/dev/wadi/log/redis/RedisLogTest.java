package dev.wadi.log.redis;

import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wadi.log.EventLog;
import dev.wadi.log.Outgoing;
import dev.wadi.log.ServerLogContract;
import dev.wadi.testing.Node;
import dev.wadi.testing.RedisServer;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;

class RedisLogTest extends ServerLogContract {
    private static final RedisServer REDIS = new RedisServer("appendonly yes\nappendfsync always");
    private static final Vertx VERTX = Vertx.vertx();

    @AfterAll
    static void stop() {
        VERTX.close();
        REDIS.close();
    }

    static RedisLog open(Vertx vertx, RedisServer redis, String environment, Duration retention) throws Exception {
        return RedisLog.open(vertx, new RedisLog.Config(redis.address(), environment, retention, false));
    }

    static String key(String environment) {
        return "wadi:{" + environment + "}:log";
    }

    static void expireThrough(RedisServer redis, String environment, long offset) {
        redis.command("XTRIM", key(environment), "MINID", Long.toString(offset + 1));
    }

    @Override
    protected EventLog open(String environment) throws Exception {
        return open(VERTX, REDIS, environment, Duration.ofDays(7));
    }

    @Override
    protected void keepFive() {
        expireThrough(REDIS, environment, log.reader().bounds().last() - 5);
    }

    @Override
    protected EventLog openToCrash(String environment) throws Exception {
        return open(environment);
    }

    @Override
    protected void crashAndRestart(Runnable whileDown) {
        REDIS.kill();
        try {
            whileDown.run();
        } finally {
            REDIS.start();
        }
    }

    @Override
    protected void deleteLog() {
        REDIS.command("DEL", key(environment));
    }

    @Test
    void eventsExpireByAgeAndOffsetsGoOn() throws Exception {
        appendMany(100, 1);
        log.close();
        log = open(VERTX, REDIS, environment, Duration.ofMillis(1));

        eventually().until(() -> log.reader().bounds().first() == 101);
        assertThat(REDIS.command("EXISTS", "wadi:{" + environment + "}:lasts")).isEqualTo(":0");
        assertThat(appendMany(1, 1)).containsExactly(101L);
    }

    @Test
    void youngEventsOutliveATrim() throws Exception {
        log.reader().bounds();
        for (int offset = 1; offset <= 37; offset++) {
            REDIS.command("XADD", key(environment), offset + "-1000", "subject", "old");
        }
        REDIS.command("HSET", "wadi:{" + environment + "}:head", "last", "37");
        appendMany(20, 1);

        assertThat(eventually().until(() -> log.reader().bounds().first(), first -> first > 1))
                .isEqualTo(38);
    }

    @Test
    void aServerThatForgotTheScriptGetsItAgain() {
        appendMany(1, 1);
        REDIS.command("SCRIPT", "FLUSH");

        assertThat(appendMany(1, 1)).containsExactly(2L);
    }

    @Test
    void aServerThatWouldLoseTheLogIsRefusedUnlessThatIsIntended() {
        try (RedisServer cache = new RedisServer("maxmemory 100mb\nmaxmemory-policy allkeys-lru")) {
            assertThatThrownBy(() -> new Node("wadi.log", "redis", "wadi.redis.url", cache.url()))
                    .hasMessageContainingAll("appendonly yes", "noeviction", "wadi.redis.allow-loss");
            try (Node node =
                    new Node("wadi.log", "redis", "wadi.redis.url", cache.url(), "wadi.redis.allow-loss", "true")) {
                node.newTenant().store("a", "r");
                assertThat(node.internal(null)
                                .get("/observe/health/ready")
                                .expect(200)
                                .body())
                        .contains("a restart loses events");
            }
        }
    }

    @Test
    void aMissingPasswordStopsTheStartAtOnce() {
        try (RedisServer locked = new RedisServer("requirepass secret")) {
            assertThatThrownBy(() -> open(VERTX, locked, environment, Duration.ofDays(1)))
                    .hasMessageContaining("wadi.redis.password");
        }
    }

    @Test
    void anIdentityOutlivesOneTurnOfTheGenerationsButNotTheWindow() {
        Outgoing recent = event("a", "\"type\":\"t\"");
        Outgoing old = event("a", "\"type\":\"t\"");
        String prefix = "wadi:{" + environment + "}:";
        eventually()
                .until(() -> REDIS.command("HEXISTS", prefix + "head", "turned").equals(":1"));
        log.writer().append(List.of(recent, old)).join();
        REDIS.command(
                "EVAL",
                "for _, key in ipairs(redis.call('HKEYS', KEYS[1])) do"
                        + " if redis.call('HGET', KEYS[1], key):find('^2%-') then redis.call('HSET', KEYS[1], key, ARGV[1]) end end",
                "1",
                prefix + "seen",
                "2-" + Instant.now().minusSeconds(121).toEpochMilli());
        REDIS.command("HSET", prefix + "head", "turned", "0");
        eventually().until(() -> REDIS.command("EXISTS", prefix + "seen").equals(":0"));

        assertThat(log.writer().append(List.of(recent, old, old)).join())
                .map(receipt -> receipt.offset() + " " + receipt.duplicate())
                .containsExactly("1 true", "3 false", "3 true");
    }
}
