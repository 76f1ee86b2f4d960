package dev.wadi.bench;

import io.nats.client.Connection;
import io.nats.client.Dispatcher;
import io.nats.client.PushSubscribeOptions;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import java.util.function.LongConsumer;

/** A jnats ordered consumer that reads a stream from its start, sends no acks, and only counts. */
final class BareReader implements AutoCloseable {
    private final AtomicLong count = new AtomicLong();
    private final Thread owner = Thread.currentThread();
    private final Connection connection;
    private final BenchStream stream;
    private final Dispatcher dispatcher;
    private final String name;
    private volatile long awaited;

    /**
     * @param filter null for every subject
     * @param arrived gets each message's place among those read
     */
    BareReader(Connection connection, BenchStream stream, String filter, LongConsumer arrived) throws Exception {
        this.connection = connection;
        this.stream = stream;
        dispatcher = connection.createDispatcher();
        dispatcher.setPendingLimits(0, 0);
        name = connection
                .jetStream()
                .subscribe(
                        filter == null ? stream.subjects().all() : filter,
                        dispatcher,
                        message -> {
                            arrived.accept(count.get());
                            if (count.incrementAndGet() == awaited) {
                                LockSupport.unpark(owner);
                            }
                        },
                        false,
                        PushSubscribeOptions.builder().stream(stream.name())
                                .ordered(true)
                                .build())
                .getConsumerName();
    }

    void await(long total) {
        awaited = total;
        for (long seen = count.get(), since = System.nanoTime(); seen < total; ) {
            LockSupport.parkNanos(100_000_000);
            if (count.get() > seen) {
                seen = count.get();
                since = System.nanoTime();
            } else if (System.nanoTime() - since > Load.PATIENCE_MILLIS * 1_000_000L) {
                throw new IllegalStateException("jnats read " + seen + " of " + total + " events");
            }
        }
    }

    @Override
    public void close() throws Exception {
        connection.closeDispatcher(dispatcher);
        if (stream.api().getConsumerNames(stream.name()).contains(name)) {
            stream.api().deleteConsumer(stream.name(), name);
        }
    }
}
