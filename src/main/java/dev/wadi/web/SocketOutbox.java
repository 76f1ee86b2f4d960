package dev.wadi.web;

import io.netty.channel.Channel;
import io.netty.channel.ChannelHandlerContext;
import io.netty.channel.ChannelOutboundBuffer;

/** What has been written to a socket and the kernel has had no room for. */
public record SocketOutbox(Channel channel) implements Outbox {
    @Override
    public long unsent() {
        ChannelOutboundBuffer waiting = channel.unsafe().outboundBuffer();
        return waiting == null ? 0 : waiting.totalPendingWriteBytes();
    }

    @Override
    public long progress() {
        ChannelOutboundBuffer waiting = channel.unsafe().outboundBuffer();
        return waiting == null ? 0 : waiting.currentProgress();
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // Nothing depends on the outcome.
    public void cut() {
        // Below the TLS handler too, which would first wait for its own goodbye to leave.
        ChannelHandlerContext first = channel.pipeline().firstContext();
        if (first != null) {
            first.close();
        }
    }
}
