package dev.wadi.log.kafka;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.HashMap;
import java.util.Map;
import java.util.Random;
import java.util.UUID;
import org.junit.jupiter.api.Test;

class RecentKeysTest {
    @Test
    void withinItsCapacityItAnswersAsAMapDoes() {
        Random random = new Random(1);
        RecentKeys keys = new RecentKeys(50);
        Map<UUID, Long> model = new HashMap<>();
        int found = 0;
        for (long offset = 1; offset < 200_000; offset += 1 + random.nextInt(3)) {
            UUID identity = new UUID(random.nextInt(8), random.nextInt(8));
            long after = Math.max(0, offset - 1 - random.nextInt(keys.capacity()));
            long latest = model.getOrDefault(identity, 0L);

            assertThat(keys.find(identity, after)).isEqualTo(latest > after ? latest : 0);

            found += latest > after ? 1 : 0;
            keys.add(identity, offset);
            model.put(identity, offset);
        }
        assertThat(found).isGreaterThan(10_000);
    }
}
