package dev.wadi;

import dev.wadi.event.Rejection;
import dev.wadi.log.EventReader;
import dev.wadi.settings.Key;
import dev.wadi.settings.Settings;
import dev.wadi.subscribe.Hub;
import io.netty.util.concurrent.DefaultThreadFactory;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** A hub with the threads and the clock that it needs. */
final class HubThreads implements AutoCloseable {
    private static final Logger LOG = LoggerFactory.getLogger(HubThreads.class);

    private final ExecutorService history =
            Executors.newFixedThreadPool(Hub.HISTORY_THREADS, new DefaultThreadFactory("wadi-history", true));
    private final ScheduledExecutorService clock =
            Executors.newScheduledThreadPool(2, new DefaultThreadFactory("wadi-clock", true));
    private final Hub hub;

    HubThreads(EventReader log, Settings settings) {
        hub = new Hub(log, history, settings.get(Key.TAIL_SIZE), settings.get(Key.STALL), System::nanoTime);
        everyTick(hub::tick);
        everyTick(hub::check);
    }

    Hub hub() {
        return hub;
    }

    @SuppressWarnings("FutureReturnValueIgnored") // The task lets no exception out.
    private void everyTick(Runnable task) {
        Runnable guarded = () -> {
            try {
                task.run();
            } catch (Rejection e) {
                LOG.debug("The log does not answer: {}", e.getMessage());
            } catch (RuntimeException e) {
                LOG.warn("A periodic task failed", e);
            }
        };
        clock.scheduleWithFixedDelay(guarded, Hub.TICK.toMillis(), Hub.TICK.toMillis(), TimeUnit.MILLISECONDS);
    }

    @Override
    public void close() {
        clock.shutdownNow();
        history.shutdownNow();
    }
}
