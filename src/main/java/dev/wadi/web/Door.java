package dev.wadi.web;

import dev.wadi.event.Rejection;
import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.netty.channel.ChannelDuplexHandler;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelInboundHandlerAdapter;
import io.netty.channel.ChannelPromise;
import io.netty.handler.codec.http.HttpContent;
import io.netty.handler.codec.http.HttpRequest;
import io.netty.handler.codec.http.HttpRequestDecoder;
import io.netty.handler.codec.http.HttpResponse;
import io.netty.handler.codec.http.HttpStatusClass;
import io.netty.handler.codec.http.LastHttpContent;
import io.netty.handler.codec.http.websocketx.ContinuationWebSocketFrame;
import io.netty.handler.codec.http.websocketx.WebSocketFrame;
import io.netty.util.AttributeKey;
import io.netty.util.ReferenceCountUtil;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.impl.VertxHandler;
import org.jspecify.annotations.Nullable;

/**
 * Watches one socket below Vert.x, which would wait for ever for headers or a body that keep trickling, and would
 * queue any number of requests and of answers that nobody reads. It tells the {@link Lobby} what the socket waits for.
 */
final class Door extends ChannelDuplexHandler {
    enum Wait {
        NONE,
        IDLE,
        UNFINISHED
    }

    private static final AttributeKey<Door> KEY = AttributeKey.valueOf(Door.class, "door");
    private static final int MAX_PIPELINED = 128;
    private static final int SILENCES_FOR_A_BODY = 3;

    /** Many short headers take this many times their length. */
    private static final int MEMORY_FACTOR = 16;

    private final Channel channel;
    private final Lobby lobby;
    private Wait wait = Wait.UNFINISHED;
    private @Nullable HttpServerRequest request;
    private long waitingSince;
    private long lastRead;

    /** Read since the last whole head, piece of a body or WebSocket message. */
    private long undecoded;

    private long held;
    private int unanswered;
    private boolean used;
    private boolean inBody;
    private boolean inFragments;
    private boolean upgraded;
    private boolean throttled;
    private boolean closed;

    private Door(Channel channel, Lobby lobby) {
        this.channel = channel;
        this.lobby = lobby;
        this.waitingSince = lobby.sweeps();
    }

    @SuppressWarnings("FutureReturnValueIgnored") // It returns the same future.
    static void install(Channel channel, Lobby lobby) {
        Door door = new Door(channel, lobby);
        channel.attr(KEY).set(door);
        var pipeline = channel.pipeline();
        pipeline.addBefore(pipeline.context(HttpRequestDecoder.class).name(), null, door.new Bytes());
        pipeline.addBefore(pipeline.context(VertxHandler.class).name(), null, door);
        lobby.enter(door);
        channel.closeFuture().addListener(done -> door.leave());
    }

    static Door of(HttpServerRequest request) {
        return Requests.channel(request).attr(KEY).get();
    }

    /** The request that is to be told if its body stops. */
    void serve(HttpServerRequest next) {
        request = inBody ? next : null;
    }

    @Override
    public void channelRead(ChannelHandlerContext context, Object message) {
        if (message instanceof WebSocketFrame frame) {
            inFragments = !frame.isFinalFragment() || (inFragments && !(frame instanceof ContinuationWebSocketFrame));
        } else if (message instanceof HttpRequest) {
            used = true;
            inBody = true;
            if (++unanswered > MAX_PIPELINED && !closed) {
                lobby.cut(this);
            }
        }
        if (message instanceof LastHttpContent) {
            inBody = false;
            request = null;
        }
        if (!inFragments) {
            undecoded = 0;
            waitingSince = message instanceof HttpContent && inBody ? waitingSince : lobby.sweeps();
        }
        if (closed) {
            ReferenceCountUtil.release(message);
            return;
        }
        context.fireChannelRead(message);
        if (unanswered > 1 && !upgraded) {
            throttled = true;
            channel.config().setAutoRead(false);
        }
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // It returns the promise.
    public void write(ChannelHandlerContext context, Object message, ChannelPromise promise) {
        boolean last = message instanceof LastHttpContent;
        if (message instanceof HttpResponse response) {
            upgraded |= response.status().code() == 101;
            last &= response.status().codeClass() != HttpStatusClass.INFORMATIONAL;
            // The client goes on asking although it has not read the earlier answers.
            if (!channel.isWritable() && !context.flush().channel().isWritable() && !closed) {
                lobby.cut(this);
            }
        }
        context.write(message, promise);
        if (last) {
            if (--unanswered <= 1 && throttled) {
                throttled = false;
                lastRead = lobby.sweeps();
                channel.config().setAutoRead(true);
            }
            settle();
        }
    }

    boolean hasSpoken() {
        return used || undecoded > 0;
    }

    boolean holdsMemory() {
        return held > 0;
    }

    /** After an early answer, the rest of a body is taken for a while, so that the client gets to read that answer. */
    boolean isOverdue(long silence) {
        long waited = lobby.sweeps() - waitingSince;
        if (inBody && unanswered > 0) {
            return lobby.sweeps() - lastRead > silence || waited > SILENCES_FOR_A_BODY * silence;
        }
        return waited > silence;
    }

    void explain(Problems problems) {
        if (request != null && !request.response().headWritten()) {
            problems.send(
                    request.response().putHeader("Connection", "close"),
                    new Rejection(Rejection.Reason.TOO_SLOW, "The body came too slowly (wadi.limits.silence)."));
        }
    }

    void cut() {
        leave();
        new SocketOutbox(channel).cut();
        // The half-read head would live until the loop gets to its tasks, and it may read thousands of sockets first.
        HttpRequestDecoder decoder = channel.pipeline().get(HttpRequestDecoder.class);
        if (decoder != null) {
            channel.pipeline().remove(decoder);
        }
    }

    private void leave() {
        if (!closed) {
            closed = true;
            lobby.leave();
            settle();
        }
    }

    private void settle() {
        Wait next = awaited();
        if (next != wait) {
            lobby.move(this, wait, next);
            waitingSince = lobby.sweeps();
            wait = next;
        }
        long more = (closed ? 0 : undecoded * MEMORY_FACTOR) - held;
        held += more;
        lobby.hold(more);
    }

    private Wait awaited() {
        if (closed || throttled) {
            return Wait.NONE;
        }
        if (!used || inBody || undecoded > 0) {
            return Wait.UNFINISHED;
        }
        return unanswered > 0 ? Wait.NONE : Wait.IDLE;
    }

    private final class Bytes extends ChannelInboundHandlerAdapter {
        @Override
        public void channelRead(ChannelHandlerContext context, Object message) {
            waitingSince = hasSpoken() ? waitingSince : lobby.sweeps();
            undecoded += message instanceof ByteBuf bytes ? bytes.readableBytes() : 0;
            context.fireChannelRead(message);
        }

        @Override
        public void channelReadComplete(ChannelHandlerContext context) {
            context.fireChannelReadComplete();
            lastRead = lobby.sweeps();
            settle();
        }
    }
}
