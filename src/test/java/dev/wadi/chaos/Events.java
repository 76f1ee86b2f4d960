package dev.wadi.chaos;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.auth.Scope;
import dev.wadi.chaos.History.Seen;
import dev.wadi.client.EventBuilder;
import dev.wadi.event.Json;
import dev.wadi.testing.Node;
import dev.wadi.testing.Programs;
import java.time.Duration;
import java.time.Instant;
import java.util.List;

/** The events of a run. Each says in its data whose it is, so that a wrong stamp shows. */
final class Events {
    static final List<String> TENANTS = List.of("acme", "acme.eu", "acme_2Eeu");

    private record Data(String owner, long id) {}

    private Events() {}

    /** The route fails twice on one event in a hundred, and always on one in five hundred. */
    static EventBuilder make(String tenant, long id) {
        return new EventBuilder("chaos.kind" + id % 3, "/chaos")
                .id(Long.toString(id))
                .resource("r" + id % 7)
                .attribute("failures", id % 500 == 7 ? 1000 : id % 100 == 3 ? 2 : 0)
                .data(new Data(tenant, id));
    }

    /** As a subscriber gets it. A transient event has the offset 0. */
    static Seen read(JsonNode event) {
        return read(event.path("offset").asLong(), event.path("customerid").asText(), event.path("data"));
    }

    static Seen read(long offset, String stamp, JsonNode data) {
        String owner = data.path("owner").asText();
        String tenant = owner.equals(stamp) ? owner : owner + " stamped as " + stamp;
        return new Seen(offset, tenant.intern(), data.path("id").asLong());
    }

    static JsonNode parse(String json) {
        return Programs.unchecked(() -> Json.MAPPER.readTree(json));
    }

    static JsonNode parse(byte[] json) {
        return Programs.unchecked(() -> Json.MAPPER.readTree(json));
    }

    static String token(String tenant, Scope... scopes) {
        return Node.token(tenant, Instant.now().plus(Duration.ofDays(1)), scopes);
    }
}
