package dev.wadi.web;

import dev.wadi.subscribe.Batch;
import io.netty.buffer.ByteBuf;
import io.netty.buffer.PooledByteBufAllocator;
import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.handler.codec.MessageToMessageEncoder;
import io.netty.handler.timeout.IdleStateHandler;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** A subscriber's socket below its protocol's encoder, so that bytes framed once can go to many sockets as they are. */
public final class Wire {
    private static final int GOODBYE_SECONDS = 5;

    /** Frames into a buffer from {@link #buffer}. Use one instance for all sockets that may share a frame. */
    public interface Framing extends Batch.Framing<ByteBuf> {
        @Override
        default void release(ByteBuf frame) {
            frame.release();
        }
    }

    private final Channel channel;
    private final Outbox outbox;
    private final ChannelHandlerContext encoder;

    /** Call it once the protocol's handshake is written. From then on the subscription watches for a dead client. */
    public Wire(Channel channel) {
        this.channel = channel;
        this.outbox = new SocketOutbox(channel);
        this.encoder = channel.pipeline().context(MessageToMessageEncoder.class);
        if (channel.pipeline().get(IdleStateHandler.class) != null) {
            channel.pipeline().remove(IdleStateHandler.class);
        }
    }

    public static ByteBuf buffer(int capacity) {
        return PooledByteBufAllocator.DEFAULT.directBuffer(capacity);
    }

    public static int length(List<byte[]> parts) {
        return parts.stream().mapToInt(part -> part.length).sum();
    }

    public void write(Batch batch, Framing framing) {
        write(batch.framed(framing).retainedDuplicate());
    }

    /** Takes the buffer over. */
    @SuppressWarnings("FutureReturnValueIgnored") // A failed write closes the channel.
    public void write(ByteBuf frames) {
        encoder.writeAndFlush(frames, channel.voidPromise());
    }

    /** As {@link dev.wadi.subscribe.Sink#backlog}. */
    public long backlog() {
        return channel.bytesBeforeWritable();
    }

    /**
     * A goodbye waits behind all that the client has not read, so the socket is cut if it has not closed soon. A
     * complete replay is left to be read to its end.
     */
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing depends on the outcome.
    public void cutSoon(Ending ending) {
        if (!ending.equals(Ending.COMPLETE)) {
            channel.eventLoop().schedule(outbox::cut, GOODBYE_SECONDS, TimeUnit.SECONDS);
        }
    }

    public Outbox outbox() {
        return outbox;
    }
}
