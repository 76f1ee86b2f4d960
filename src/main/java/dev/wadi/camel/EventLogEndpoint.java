package dev.wadi.camel;

import dev.wadi.camel.http.NonBlocking;
import dev.wadi.log.Pull;
import java.time.Duration;
import org.apache.camel.Consumer;
import org.apache.camel.Processor;
import org.apache.camel.Producer;
import org.apache.camel.support.DefaultEndpoint;

/** One {@code eventlog:NAME} with its options. */
public final class EventLogEndpoint extends DefaultEndpoint implements NonBlocking {
    private final EventLogComponent log;
    private final String name;
    private boolean perNode;
    private Duration ackWait = Duration.ofSeconds(30);
    private int maxDeliveries = 5;

    EventLogEndpoint(String uri, EventLogComponent log, String name) {
        super(uri, log);
        this.log = log;
        this.name = name;
    }

    @Override
    public Producer createProducer() {
        return new EventLogProducer(this, log.writer);
    }

    @Override
    public Consumer createConsumer(Processor processor) throws Exception {
        if (!perNode) {
            throw new IllegalArgumentException(getEndpointUri() + " needs perNode: true");
        }
        EventLogConsumer consumer = new EventLogConsumer(this, processor);
        configureConsumer(consumer);
        return consumer;
    }

    Pull open() {
        return log.reader.feed(name + log.nodeSuffix, ackWait, maxDeliveries);
    }

    public void setPerNode(boolean perNode) {
        this.perNode = perNode;
    }

    public void setAckWait(Duration ackWait) {
        this.ackWait = ackWait;
    }

    public void setMaxDeliveries(int maxDeliveries) {
        this.maxDeliveries = maxDeliveries;
    }
}
