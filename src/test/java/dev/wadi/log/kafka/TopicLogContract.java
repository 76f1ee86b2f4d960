package dev.wadi.log.kafka;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wadi.log.EventLog;
import dev.wadi.log.ServerLogContract;
import dev.wadi.testing.KafkaBroker;
import dev.wadi.testing.Node;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Test;

abstract class TopicLogContract extends ServerLogContract {
    final KafkaBroker broker = KafkaBroker.shared();
    final Flavour flavour;

    TopicLogContract(Flavour flavour) {
        this.flavour = flavour;
    }

    @Override
    protected EventLog open(String environment) throws Exception {
        return flavour.open(environment);
    }

    @Override
    protected void keepFive() {
        broker.expireThrough(Flavour.topic(environment), log.reader().bounds().last() - 5);
    }

    @Override
    protected EventLog openToCrash(String environment) throws Exception {
        return open(environment);
    }

    @Override
    protected void crashAndRestart(Runnable whileDown) {
        broker.kill();
        CompletableFuture<Void> looked = CompletableFuture.runAsync(whileDown, Thread::startVirtualThread);
        try {
            looked.join();
        } finally {
            broker.start();
        }
    }

    @Override
    protected void deleteLog() {
        flavour.delete(environment);
    }

    @Test
    void aTopicOfSeveralPartitionsIsRefusedWithTheReason() {
        String other = Node.unique("e");
        broker.create(Flavour.topic(other), 2, Map.of());
        broker.create(Flavour.topic(other) + ".state", 1, Map.of("cleanup.policy", "compact"));

        assertThatThrownBy(() -> flavour.openAsItIs(other)).hasMessageContainingAll("2 partitions", "total order");
    }
}
