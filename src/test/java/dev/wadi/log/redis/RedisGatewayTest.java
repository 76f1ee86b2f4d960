package dev.wadi.log.redis;

import dev.wadi.log.Condition;
import dev.wadi.log.GatewayBehaviours;
import dev.wadi.log.OrderingBehaviours;
import dev.wadi.testing.Node;
import dev.wadi.testing.RedisServer;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Nested;

class RedisGatewayTest extends GatewayBehaviours {
    private static final RedisServer REDIS = new RedisServer("appendonly yes");

    @AfterAll
    static void stop() {
        REDIS.close();
    }

    @Override
    protected List<String> settings() {
        return List.of("wadi.log", "redis", "wadi.redis.url", REDIS.url());
    }

    @Override
    protected String healthCheck() {
        return "redis-streams";
    }

    @Override
    protected void expireThrough(Node node, long offset) {
        RedisLogTest.expireThrough(REDIS, environment, offset);
    }

    @Nested
    class Ordering extends OrderingBehaviours {
        @Override
        protected Node start() {
            return new Node(settings().toArray(String[]::new));
        }

        @Override
        protected boolean enforces(Condition.Scope scope) {
            return true;
        }
    }
}
