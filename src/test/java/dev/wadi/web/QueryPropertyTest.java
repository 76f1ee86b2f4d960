package dev.wadi.web;

import static dev.wadi.fuzz.Fuzz.unlessRefused;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.event.Patterns;
import dev.wadi.fuzz.Fuzz;
import dev.wadi.subscribe.Request;
import io.vertx.core.MultiMap;
import java.util.List;
import org.junit.jupiter.api.Test;

/** The parameters of a subscription. Their percent-encoding is tried in GatewayPropertyTest. */
class QueryPropertyTest {
    private static final FilterParser FILTERS = new FilterParser(4096, Runnable::run);

    @Test
    void aQueryAsksForWhatItSaysAndADamagedOneIsRefusedOrHasAValidRange() {
        Fuzz.bothWays(3000, dice -> {
            List<String> types = List.of(dice.name(), dice.name() + "*");
            long from = 1L + dice.below(1000);
            long to = from + dice.below(1000);
            MultiMap query = MultiMap.caseInsensitiveMultiMap()
                    .add(dice.anyCase("type"), types)
                    .add(dice.anyCase("from"), "" + from)
                    .add("to", "" + to)
                    .add("epoch", dice.name())
                    .add("filter", "n = 1");
            Request request = new EventsQuery(query).request(FILTERS).join();
            assertThat(request.filter().types()).isEqualTo(Patterns.of(types));
            assertThat(List.of(request.after(), request.to())).containsExactly(from - 1, to);

            String name = dice.pick("type", "resource", "source", "filter", "from", "after", "epoch", "to", "client");
            query.set(name, dice.damage(query.contains(name) ? query.get(name) : "5"));
            Request other =
                    unlessRefused(() -> new EventsQuery(query).request(FILTERS).join());
            if (other != null) {
                assertThat(other.after()).isBetween(Request.END, 999_999_999_999_999_999L);
                assertThat(other.to()).isNotNegative();
            }
            return other != null;
        });
    }
}
