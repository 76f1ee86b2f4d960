package dev.wadi.log.redis;

import dev.wadi.event.Rejection;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;

/** Waits for the log to grow. A script cannot block, so this takes a connection of its own. For one thread at a time. */
final class Doorbell implements AutoCloseable {
    private static final int BLOCK_MILLIS = 1000;

    private final Link link;
    private CompletableFuture<?> ring = CompletableFuture.completedFuture(null);

    Doorbell(Link link) {
        this.link = link;
    }

    /** Returns when there may be an event after the offset, or the time is up. */
    void await(long after, long nanos) throws InterruptedException {
        if (ring.isDone()) {
            ring = link.send(Request.cmd(Command.XREAD)
                    .arg("COUNT")
                    .arg(1)
                    .arg("BLOCK")
                    .arg(BLOCK_MILLIS)
                    .arg("STREAMS")
                    .arg(link.key("log"))
                    .arg((after + 1) + "-0"));
        }
        try {
            ring.get(nanos, TimeUnit.NANOSECONDS);
        } catch (TimeoutException quiet) {
            // The question stays open for the next call.
        } catch (ExecutionException e) {
            throw Objects.requireNonNull(Rejection.in(e));
        }
    }

    @Override
    public void close() {
        link.close();
    }
}
