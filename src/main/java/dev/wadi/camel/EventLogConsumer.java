package dev.wadi.camel;

import dev.wadi.event.Rejection;
import dev.wadi.log.Entry;
import dev.wadi.log.Pull;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.support.DefaultConsumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** Runs a route for each event in turn, on a thread of its own. The route's success acks the event; a failure naks it. */
final class EventLogConsumer extends DefaultConsumer {
    /** The exchange property that holds the {@link Entry}. */
    static final String ENTRY = "WadiEntry";

    private static final Logger LOG = LoggerFactory.getLogger(EventLogConsumer.class);
    private static final Duration POLL = Duration.ofMillis(200);
    private static final Duration BACKOFF = Duration.ofMillis(250);
    private static final long STOP_MILLIS = 5000;

    private final EventLogEndpoint endpoint;
    private CountDownLatch stop = new CountDownLatch(0);
    private @Nullable Thread thread;

    EventLogConsumer(EventLogEndpoint endpoint, Processor processor) {
        super(endpoint, processor);
        this.endpoint = endpoint;
    }

    @Override
    protected void doStart() throws Exception {
        super.doStart();
        Pull pull = endpoint.open();
        CountDownLatch stopped = new CountDownLatch(1);
        stop = stopped;
        thread = new Thread(() -> consume(pull, stopped), "wadi-consume-" + getRouteId());
        thread.setDaemon(true);
        thread.start();
    }

    @Override
    protected void doStop() throws Exception {
        stop.countDown();
        if (thread != null) {
            thread.join(STOP_MILLIS);
            thread.interrupt();
        }
        super.doStop();
    }

    private void consume(Pull pull, CountDownLatch stopped) {
        boolean healthy = true;
        try (pull) {
            while (stopped.getCount() > 0) {
                try {
                    Pull.Delivery delivery = pull.next(POLL);
                    healthy = true;
                    if (delivery != null) {
                        route(delivery);
                    }
                } catch (Rejection e) {
                    if (healthy) {
                        LOG.warn("The route {} waits for the log: {}", getRouteId(), e.getMessage());
                    }
                    healthy = false;
                    stopped.await(BACKOFF.toMillis(), TimeUnit.MILLISECONDS);
                }
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
        }
    }

    private void route(Pull.Delivery delivery) {
        Exchange exchange = endpoint.createExchange();
        exchange.setProperty(ENTRY, delivery.entry());
        exchange.setIn(new EventMessage(exchange.getContext(), delivery.entry().event()));
        try {
            getProcessor().process(exchange);
        } catch (Exception e) {
            exchange.setException(e);
        }
        if (exchange.getException() == null) {
            delivery.ack();
        } else {
            LOG.warn(
                    "The route {} failed on offset {}, delivery {}: {}",
                    getRouteId(),
                    delivery.entry().offset(),
                    delivery.attempt(),
                    exchange.getException().toString());
            delivery.nak(BACKOFF.multipliedBy(delivery.attempt()));
        }
    }
}
