package dev.wadi.bus;

import dev.wadi.redis.RedisAddress;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Redis;
import io.vertx.redis.client.RedisConnection;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import io.vertx.redis.client.ResponseType;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/**
 * Redis pub/sub, on one connection that sends and one that listens. The second gets no command but its subscription,
 * because the client would take an arriving message for the answer.
 */
public final class RedisBus implements Bus {
    private static final Logger LOG = LoggerFactory.getLogger(RedisBus.class);
    private static final long ANSWER_MILLIS = 4000;
    private static final String PING_CHANNEL = "ping";
    private static final long PING_MILLIS = 2000;
    private static final long RECONNECT_MILLIS = 250;

    /** Holds the largest batch. Past this many unanswered commands, a send fails. */
    private static final int MAX_UNANSWERED = 1 << 17;

    private final CompletableFuture<Boolean> firstAttempt = new CompletableFuture<>();
    private final Vertx vertx;
    private final Context context;
    private final RedisAddress address;
    private volatile State state = new State(false, "Not connected yet");
    private volatile @Nullable RedisConnection connection;
    private volatile @Nullable Link link;
    private volatile boolean closed;

    public RedisBus(Vertx vertx, RedisAddress address) {
        this.vertx = vertx;
        this.context = vertx.getOrCreateContext();
        this.address = address;
    }

    @Override
    public void listen(String prefix, Consumer<Message> receiver) {
        context.runOnContext(_ -> connect(prefix, receiver));
        firstAttempt
                .completeOnTimeout(false, ANSWER_MILLIS, TimeUnit.MILLISECONDS)
                .join();
    }

    @Override
    public CompletableFuture<?> send(List<Message> messages) {
        RedisConnection current = connection;
        if (current == null) {
            return CompletableFuture.failedFuture(new IOException(state.message()));
        }
        return current.batch(messages.stream()
                        .map(message -> Request.cmd(Command.PUBLISH)
                                .arg(message.channel())
                                .arg(message.payload()))
                        .toList())
                .toCompletionStage()
                .toCompletableFuture();
    }

    @Override
    public State state() {
        return state;
    }

    @Override
    public void close() {
        closed = true;
        context.runOnContext(_ -> {
            Link last = link;
            if (last != null) {
                last.end(new IOException("the node is stopping"));
            }
        });
    }

    private void connect(String prefix, Consumer<Message> receiver) {
        if (!closed) {
            Link next = new Link(prefix, receiver);
            link = next;
            next.open();
        }
    }

    private void report(State now) {
        if (!now.equals(state) && !closed) {
            if (now.up()) {
                LOG.info("{}", now.message());
            } else {
                LOG.warn("{}. Transient events are refused meanwhile.", now.message());
            }
        }
        state = now;
        firstAttempt.complete(now.up());
    }

    /**
     * The life of one pair of connections, on the bus's context. It has a client of its own, because closing that is the only way to
     * be rid of a socket whose server has stopped answering.
     */
    private final class Link {
        private final Redis client = Redis.createClient(vertx, address.options().setMaxWaitingHandlers(MAX_UNANSWERED));
        private final String prefix;
        private final Consumer<Message> receiver;
        private Promise<Void> heard = Promise.promise();
        private boolean ended;

        Link(String prefix, Consumer<Message> receiver) {
            this.prefix = prefix;
            this.receiver = receiver;
        }

        void open() {
            Future<RedisConnection> sender = client.connect().map(this::watch);
            Future<Void> listening = sender.compose(_ -> client.connect())
                    .compose(listener -> watch(listener)
                            .handler(this::receive)
                            .send(Request.cmd(Command.PSUBSCRIBE).arg(prefix + "*")))
                    .compose(sent -> heard.future());
            expect(listening, confirmed -> ping(sender.result()));
        }

        private RedisConnection watch(RedisConnection opened) {
            return opened.exceptionHandler(this::end)
                    .endHandler(_ -> end(new IOException("the connection was closed")));
        }

        private void receive(Response push) {
            if (push.type() == ResponseType.ERROR) {
                end(new IOException(push.toString()));
                return;
            }
            heard.tryComplete();
            if (push.size() == 4 && !push.get(2).toString().equals(prefix + PING_CHANNEL)) {
                receiver.accept(new Message(push.get(2).toString(), push.get(3).toBytes()));
            }
        }

        /** Goes out on one connection and comes back on the other, which proves both. */
        private void ping(RedisConnection sender) {
            heard = Promise.promise();
            Request ping =
                    Request.cmd(Command.PUBLISH).arg(prefix + PING_CHANNEL).arg("");
            expect(sender.send(ping).compose(sent -> heard.future()), back -> {
                connection = sender;
                report(new State(true, "Connected to Redis at " + address));
                vertx.setTimer(PING_MILLIS, timer -> {
                    if (!ended) {
                        ping(sender);
                    }
                });
            });
        }

        private <T> void expect(Future<T> answer, Consumer<T> then) {
            long timer = vertx.setTimer(ANSWER_MILLIS, id -> end(new IOException("it does not answer")));
            answer.onComplete(result -> {
                vertx.cancelTimer(timer);
                if (result.failed()) {
                    end(result.cause());
                } else if (!ended) {
                    then.accept(result.result());
                }
            });
        }

        void end(Throwable why) {
            if (ended) {
                return;
            }
            ended = true;
            connection = null;
            client.close();
            Throwable root = why;
            while (root.getCause() != null) {
                root = root.getCause();
            }
            report(new State(false, "Cannot use Redis at " + address + ": " + root.getMessage()));
            if (!closed) {
                vertx.setTimer(RECONNECT_MILLIS, timer -> connect(prefix, receiver));
            }
        }
    }
}
