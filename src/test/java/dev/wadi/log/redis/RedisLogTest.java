package dev.wadi.log.redis;

import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wadi.event.Rejection;
import dev.wadi.log.Consumers;
import dev.wadi.log.DeadLetters;
import dev.wadi.log.Entry;
import dev.wadi.log.EventLog;
import dev.wadi.log.Outgoing;
import dev.wadi.log.Pull;
import dev.wadi.log.Query;
import dev.wadi.log.Receipt;
import dev.wadi.log.ServerLogContract;
import dev.wadi.testing.Node;
import dev.wadi.testing.RedisServer;
import io.vertx.core.Vertx;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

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

    /** Takes one command from the user, from before an action until so many calls of the script have failed. */
    private static void without(String command, int failures, Runnable action) {
        String count =
                "return tonumber(redis.call('INFO', 'commandstats'):match('evalsha:[^\\n]*failed_calls=(%d+)')) or 0";
        REDIS.command("CONFIG", "RESETSTAT");
        REDIS.command("ACL", "SETUSER", "default", "-" + command);
        try {
            action.run();
            eventually()
                    .until(() ->
                            Integer.parseInt(REDIS.command("EVAL", count, "0").substring(1)) >= failures);
        } finally {
            REDIS.command("ACL", "SETUSER", "default", "+@all");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"zadd", "hset"})
    void aPublishThatMeetsAMissingRightIsStoredOnceWhenItIsBack(String command) {
        log.reader().bounds();
        List<Outgoing> batch = List.of(event("a", "\"type\":\"t\""), event("a", "\"type\":\"t\""));
        var receipts = new CompletableFuture<List<Receipt>>();
        without(command, 1, () -> receipts.completeAsync(log.writer().append(batch)::join));

        assertThat(receipts.join()).map(Receipt::offset).containsExactly(1L, 2L);
        assertThat(appendMany(1, 1)).containsExactly(3L);
    }

    @Test
    void aConsumerLosesNothingToAMissingRight() throws Exception {
        Consumers consumers = log.consumers();
        var spec = new Consumers.Spec("c", null, null, Query.Slice.ALL, false, false, 10, Duration.ofMillis(100), null);
        consumers.declare(spec, 1);
        appendMany(1, 1);
        try (Pull pull = consumers.pull(spec)) {
            without(
                    "zadd",
                    1,
                    () -> assertThatThrownBy(() -> pull.next(1, Duration.ZERO)).isInstanceOf(Rejection.class));
            Pull.Delivery first = pull.next(1, Duration.ofSeconds(5));
            assertThat(first).as("after a refused fetch").isNotNull();

            without("xack", 1, first::ack);
            Pull.Delivery second = pull.next(1, Duration.ofSeconds(5));
            assertThat(second).as("after a refused ack").isNotNull();
            second.ack();
            assertThat(consumers.progress(spec).settled()).isEqualTo(1);
        }
    }

    @Test
    void aDeadLetterThatCannotBeListedDoesNotCountAsKept() {
        appendMany(1, 1);
        Entry entry = readAll(Query.Slice.ALL, 1, 1, 1, 1000).getFirst();
        DeadLetters letters = log.consumers().deadLetters();
        var letter = new DeadLetters.Letter("c", entry.id(), entry.epoch(), 1, "a", "t", 1, "", "");
        without(
                "zadd",
                1,
                () -> assertThatThrownBy(() -> letters.put(letter, entry)).isInstanceOf(Rejection.class));

        assertThat(letters.find("c", entry.id())).isNull();
    }

    @Test
    void identitiesOutliveTrimsThatMeetAMissingRight() {
        List<Outgoing> batch = List.of(event("a", "\"type\":\"t\""));
        log.writer().append(batch).join();
        without("hset", 2, () -> REDIS.command("HDEL", "wadi:{" + environment + "}:head", "turned"));

        assertThat(log.writer().append(batch).join()).map(Receipt::duplicate).containsExactly(true);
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
