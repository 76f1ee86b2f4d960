package dev.wadi.quota;

import static dev.wadi.testing.Programs.PATIENCE;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.auth.Caller;
import dev.wadi.event.Event;
import dev.wadi.event.EventParser;
import dev.wadi.log.EventWriter;
import dev.wadi.log.Outgoing;
import dev.wadi.log.Receipt;
import dev.wadi.log.Subjects;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicLong;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;

class BrakeTest {
    private final AtomicLong log = new AtomicLong();
    private final AtomicLong feed = new AtomicLong();
    private final AtomicLong nanos = new AtomicLong();
    private final EventWriter writer = new Brake(feed::get, nanos::get)
            .on(events -> CompletableFuture.completedFuture(events.stream()
                    .map(event -> new Receipt("e", log.incrementAndGet(), false))
                    .toList()));

    @AfterEach
    void payAllDebts() {
        nanos.addAndGet(Duration.ofHours(1).toNanos());
    }

    private CompletableFuture<List<Receipt>> publish(String tenant, int count) {
        Event event = EventParser.ACCEPTED.structured(
                "{\"specversion\":\"1.0\",\"id\":\"1\",\"source\":\"/s\",\"type\":\"t\"}".getBytes(UTF_8));
        Outgoing outgoing =
                new Outgoing(Caller.trusted(tenant, null, null).stamp(event), new Subjects("e"), null, null);
        return writer.append(Collections.nCopies(count, outgoing));
    }

    @Test
    void onlyTheTenantThatOutrunsTheFeedWaitsAndOnlyUntilTheFeedIsNear() {
        assertThat(publish("flooder", 25_000)).isCompleted();
        var late = publish("flooder", 5000);
        assertThat(publish("neighbour", 1000)).isCompleted();
        assertThat(late).isNotDone();
        feed.set(5000);
        assertThat(late).succeedsWithin(PATIENCE);
    }

    @Test
    void aFeedThatStandsStillDoesNotStopPublishing() {
        var late = publish("flooder", 100_000);
        assertThat(late).isNotDone();
        nanos.set(Duration.ofSeconds(5).toNanos());
        assertThat(late).succeedsWithin(PATIENCE);
    }
}
