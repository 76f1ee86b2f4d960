package dev.wadi.log.memory;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.log.EventLog;
import dev.wadi.log.EventLogContract;
import dev.wadi.testing.Node;
import dev.wadi.testing.Subscriber;
import org.junit.jupiter.api.Test;

class MemoryLogTest extends EventLogContract {
    @Override
    protected EventLog open(String environment) {
        return new MemoryLog(Long.MAX_VALUE, 64 << 20);
    }

    @Override
    protected void keepFive() {
        int stored = (int) log.reader().bounds().last();
        log = new MemoryLog(5, 64 << 20);
        appendMany(stored, 1);
    }

    @Test
    void theGatewayRunsOnItWithoutNats() {
        try (Node node = new Node("wadi.log", "memory", "wadi.nats.url", "nats://127.0.0.1:1");
                Subscriber subscriber = node.as("t").webSocket("").live()) {
            long offset = node.as("t").store("t", "r");
            assertThat(subscriber.offsets(1)).containsExactly(offset);
            assertThat(node.as("t").history("")).hasSize(1);
            node.internal(null).get("/observe/health/ready").expect(200);
        }
    }
}
