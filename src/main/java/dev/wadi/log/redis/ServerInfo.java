package dev.wadi.log.redis;

import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What a server says of itself. From INFO, because hosted servers refuse CONFIG. */
record ServerInfo(Map<String, String> fields) {
    private static final int OLDEST_VERSION = 7;

    static ServerInfo ask(Link link) {
        Map<String, String> fields = new HashMap<>();
        link.call(Request.cmd(Command.INFO))
                .toString()
                .lines()
                .map(line -> line.split(":", 2))
                .filter(parts -> parts.length == 2)
                .forEach(parts -> fields.put(parts[0], parts[1]));
        return new ServerInfo(fields);
    }

    /** Why the server cannot hold the log now, or null. */
    @Nullable
    String obstacle() {
        if (get("redis_version").matches("[0-6]\\..*")) {
            return "Redis " + get("redis_version") + " is too old. The log needs " + OLDEST_VERSION + ".0 or later.";
        }
        if (get("cluster_enabled").equals("1") || get("role").equals("slave")) {
            return "Redis is a replica or part of a cluster. Point wadi.redis.url at a single primary.";
        }
        return get("aof_last_write_status").equals("err") ? "Redis cannot write its append-only file." : null;
    }

    /** The settings under which the server would lose the log, each with its cure. */
    List<String> risks() {
        List<String> risks = new ArrayList<>();
        if (!get("aof_enabled").equals("1")) {
            risks.add("a restart loses events (set 'appendonly yes')");
        }
        if (!get("maxmemory_policy").equals("noeviction") && !get("maxmemory").equals("0")) {
            risks.add("it evicts keys when full (set 'maxmemory-policy noeviction')");
        }
        return risks;
    }

    private String get(String name) {
        return fields.getOrDefault(name, "");
    }
}
