package dev.wadi.log.redis;

import dev.wadi.event.Rejection;
import dev.wadi.redis.RedisAddress;
import io.vertx.core.Context;
import io.vertx.core.Future;
import io.vertx.core.Vertx;
import io.vertx.redis.client.Command;
import io.vertx.redis.client.Redis;
import io.vertx.redis.client.RedisConnection;
import io.vertx.redis.client.Request;
import io.vertx.redis.client.Response;
import java.util.Objects;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** One connection, made again when it is next needed. Requests reach the server in the order of their calls. */
final class Link implements AutoCloseable {
    private static final long ANSWER_SECONDS = 4;

    /** Holds the acks and keep-alives of many consumers. Past this many unanswered requests, one fails. */
    private static final int MAX_UNANSWERED = 1 << 16;

    private record Session(Redis client, Future<RedisConnection> connection) {}

    private final Vertx vertx;
    private final Context context;
    private final RedisAddress address;
    private final String prefix;
    private @Nullable Session session;
    private boolean closed;

    Link(Vertx vertx, RedisAddress address, String prefix) {
        this.vertx = vertx;
        this.context = vertx.getOrCreateContext();
        this.address = address;
        this.prefix = prefix;
    }

    /** A further connection to the same log. */
    Link another() {
        return new Link(vertx, address, prefix);
    }

    String key(String name) {
        return prefix + name;
    }

    /** A call of one of the script's functions, to which arguments may be added. */
    Request script(String function) {
        return Request.cmd(Command.EVALSHA)
                .arg(Script.SHA)
                .arg(1)
                .arg(key("log"))
                .arg(function);
    }

    Request command(Command command, String key) {
        return Request.cmd(command).arg(key(key));
    }

    /** Never blocks. Fails with an {@code UNAVAILABLE} rejection. */
    CompletableFuture<@Nullable Response> send(Request request) {
        CompletableFuture<@Nullable Response> answer = new CompletableFuture<>();
        context.runOnContext(_ -> {
            if (closed) {
                answer.completeExceptionally(unavailable("the node is stopping"));
                return;
            }
            Session used = session();
            used.connection()
                    .compose(connection -> connection.send(request))
                    .timeout(ANSWER_SECONDS, TimeUnit.SECONDS)
                    .onComplete(answer::complete, failure -> {
                        String why = Objects.requireNonNullElse(failure.getMessage(), failure.toString());
                        // A full server and a missing group are answers. After others, a new connection may do better.
                        if (!why.startsWith("OOM") && !why.startsWith("NOGROUP")) {
                            end(used);
                        }
                        answer.completeExceptionally(unavailable(why));
                    });
        });
        return answer;
    }

    /** Blocks. Null for Redis' nil. */
    @Nullable
    Response find(Request request) {
        return await(send(request));
    }

    @Nullable
    Response await(CompletableFuture<@Nullable Response> answer) {
        try {
            return answer.get(ANSWER_SECONDS + 1, TimeUnit.SECONDS);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw unavailable("interrupted");
        } catch (ExecutionException | java.util.concurrent.TimeoutException e) {
            throw Objects.requireNonNullElse(Rejection.in(e), unavailable("no answer"));
        }
    }

    Response call(Request request) {
        return Objects.requireNonNull(find(request));
    }

    private Session session() {
        if (session == null) {
            Redis client = Redis.createClient(vertx, address.options().setMaxWaitingHandlers(MAX_UNANSWERED));
            Future<RedisConnection> connection = client.connect()
                    .compose(made -> made.exceptionHandler(failure -> {})
                            .send(Request.cmd(Command.SCRIPT).arg("LOAD").arg(Script.TEXT))
                            .map(made));
            Session opened = new Session(client, connection);
            connection.onSuccess(made -> made.endHandler(_ -> end(opened)));
            session = opened;
        }
        return session;
    }

    private void end(Session ended) {
        if (ended.equals(session)) {
            session = null;
            ended.client().close();
        }
    }

    private Rejection unavailable(String why) {
        return new Rejection(Rejection.Reason.UNAVAILABLE, "Cannot use Redis at " + address + ": " + why);
    }

    @Override
    public void close() {
        context.runOnContext(_ -> {
            closed = true;
            if (session != null) {
                end(session);
            }
        });
    }
}
