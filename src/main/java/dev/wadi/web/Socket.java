package dev.wadi.web;

import io.netty.buffer.ByteBuf;
import io.netty.channel.Channel;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.http.ServerWebSocket;
import java.util.function.Consumer;

/** An accepted WebSocket whose text messages are written as ready frames. */
public record Socket(ServerWebSocket webSocket, Wire wire) {
    /** The most that {@link #textHeader} writes. */
    public static final int MAX_HEADER_BYTES = 10;

    private static final int FINAL_TEXT = 0x81;
    private static final int MAX_CONTROL_BYTES = 125;
    private static final int MAX_REASON_CHARS = MAX_CONTROL_BYTES - 2;

    /** The request must be paused. A handshake that is not valid is answered by Vert.x. */
    public static void accept(HttpServerRequest http, Consumer<Socket> opened) {
        Channel channel = Requests.channel(http);
        http.toWebSocket().onSuccess(webSocket -> {
            if (channel.isActive()) {
                opened.accept(new Socket(webSocket, new Wire(channel)));
            }
        });
    }

    /** Starts a text message in one frame (RFC 6455, section 5.2). */
    public static ByteBuf textHeader(ByteBuf out, int length) {
        out.writeByte(FINAL_TEXT);
        if (length < 126) {
            return out.writeByte(length);
        }
        return length <= 0xFFFF
                ? out.writeByte(126).writeShort(length)
                : out.writeByte(127).writeLong(length);
    }

    public void send(byte[] text) {
        wire.write(textHeader(Wire.buffer(text.length + MAX_HEADER_BYTES), text.length)
                .writeBytes(text));
    }

    /** Lets the socket's own events drive a session. */
    public void attach(Session session) {
        webSocket.drainHandler(_ -> session.drained());
        webSocket.frameHandler(frame -> {
            // Vert.x has already queued the pong.
            if (frame.isPing() && wire.backlog() > 0 && !session.mayQueueAnswer(MAX_CONTROL_BYTES)) {
                wire.outbox().cut();
            }
        });
        webSocket.closeHandler(_ -> session.close());
        webSocket.exceptionHandler(failure ->
                session.end(new Ending(1002, "The client sent a frame that is too large or not valid.", false)));
    }

    public void close(Ending ending) {
        String reason = ending.reason().replaceAll("[^ -~]", "?");
        webSocket.close((short) ending.code(), reason.substring(0, Math.min(reason.length(), MAX_REASON_CHARS)));
        wire.cutSoon(ending);
    }
}
