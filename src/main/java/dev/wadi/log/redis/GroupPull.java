package dev.wadi.log.redis;

import dev.wadi.event.Rejection;
import dev.wadi.log.Entry;
import dev.wadi.log.EntryDecoder;
import dev.wadi.log.Pull;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One reader of a consumer group. */
final class GroupPull implements Pull {
    /**
     * @param kind 'log' or 'redriven'
     * @param decoder gives null for a message that is to be settled unseen
     */
    record Queue(
            String kind,
            String consumer,
            int maxPending,
            Duration ackWait,
            Function<EntryDecoder.Stored, @Nullable Entry> decoder) {}

    private static final Logger LOG = LoggerFactory.getLogger(GroupPull.class);

    private final Deque<Delivery> fetched = new ArrayDeque<>();
    private final Link link;
    private final Queue queue;
    private final @Nullable Doorbell doorbell;

    /** Without a doorbell, a new event is found at the end of a wait. */
    GroupPull(Link link, Queue queue, @Nullable Doorbell doorbell) {
        this.link = link;
        this.queue = queue;
        this.doorbell = doorbell;
    }

    @Override
    public @Nullable Delivery next(int room, Duration wait) throws InterruptedException {
        long deadline = System.nanoTime() + wait.toNanos();
        while (fetched.isEmpty() && room > 0) {
            Response answer = link.call(call("fetch")
                    .arg(room)
                    .arg(queue.maxPending())
                    .arg(queue.ackWait().toMillis()));
            if (!take(answer)) {
                long untilDue = answer.get(2).toLong();
                long nanos = Math.min(
                        deadline - System.nanoTime(),
                        untilDue < 0 ? Long.MAX_VALUE : TimeUnit.MILLISECONDS.toNanos(untilDue));
                if (doorbell == null) {
                    TimeUnit.NANOSECONDS.sleep(nanos);
                } else {
                    doorbell.await(answer.get(1).toLong(), nanos);
                }
            }
            if (deadline - System.nanoTime() <= 0) {
                break;
            }
        }
        return fetched.poll();
    }

    private boolean take(Response answer) {
        String epoch = answer.get(0).toString();
        for (int i = 3; i < answer.size(); i += 2) {
            String id = answer.get(i + 1).get(0).toString();
            Entry entry = queue.decoder().apply(RedisReader.stored(epoch, answer.get(i + 1)));
            if (entry == null) {
                tell(call("ack").arg(id));
            } else {
                fetched.add(new Attempt(id, entry, answer.get(i).toInteger()));
            }
        }
        return answer.size() > 3;
    }

    private Request call(String function) {
        return link.script(function).arg(queue.kind()).arg(queue.consumer());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // An answer that is lost leads to another delivery.
    private void tell(Request request) {
        link.send(request);
    }

    @Override
    public void close() {
        fetched.forEach(delivery -> delivery.nak(Duration.ZERO));
        fetched.clear();
        if (doorbell != null) {
            doorbell.close();
        }
        try {
            link.call(Request.cmd(Command.PING));
        } catch (Rejection e) {
            LOG.debug("The last answers of {} may be lost: {}", queue.consumer(), e.getMessage());
        }
    }

    private final class Attempt implements Delivery {
        private final String id;
        private final Entry entry;
        private final int number;
        private boolean answered;

        Attempt(String id, Entry entry, int number) {
            this.id = id;
            this.entry = entry;
            this.number = number;
        }

        @Override
        public Entry entry() {
            return entry;
        }

        @Override
        public int attempt() {
            return number;
        }

        @Override
        public synchronized void ack() {
            answered = true;
            tell(call("ack").arg(id));
        }

        @Override
        public synchronized void nak(Duration delay) {
            postpone(delay);
            answered = true;
        }

        @Override
        public synchronized void keepAlive() {
            postpone(queue.ackWait());
        }

        private void postpone(Duration delay) {
            if (!answered) {
                tell(call("postpone").arg(id).arg(number).arg(delay.toMillis()));
            }
        }
    }
}
