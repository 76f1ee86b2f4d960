package dev.wadi.web.signalr;

import dev.wadi.subscribe.Batch;
import dev.wadi.subscribe.Rendered;
import dev.wadi.web.Ending;
import dev.wadi.web.Outbox;
import dev.wadi.web.Socket;
import dev.wadi.web.Wire;
import io.netty.buffer.ByteBuf;
import java.util.List;

/** A hub connection on a WebSocket. It sends text only: the JavaScript client closes on a binary message. */
record SocketTransport(Socket socket) implements Transport {
    /** Updates share a WebSocket message up to this size, since some clients limit what they take at once. */
    private static final int MESSAGE_BYTES = 32 << 10;

    private static final Wire.Framing UPDATES = SocketTransport::frame;

    void attach(HubConnection connection) {
        socket.attach(connection.session());
        // The Java client sends its JSON as binary. Frames need no joining, because the input is a stream of bytes.
        socket.webSocket().handler(data -> connection.receive(data.getBytes()));
    }

    @Override
    public void send(byte[] message) {
        socket.send(message);
    }

    @Override
    public void send(Batch batch) {
        socket.wire().write(batch, UPDATES);
    }

    @Override
    public long backlog() {
        return socket.wire().backlog();
    }

    @Override
    public Outbox outbox() {
        return socket.wire().outbox();
    }

    @Override
    public void close(Ending ending) {
        socket.close(ending);
    }

    private static ByteBuf frame(List<Rendered> events) {
        List<byte[]> updates = Messages.updates(events);
        ByteBuf frames = Wire.buffer(Wire.length(updates) + updates.size() * Socket.MAX_HEADER_BYTES);
        int start = 0;
        while (start < updates.size()) {
            int end = start + 1;
            int length = updates.get(start).length;
            while (end < updates.size() && length + updates.get(end).length <= MESSAGE_BYTES) {
                length += updates.get(end++).length;
            }
            updates.subList(start, end).forEach(Socket.textHeader(frames, length)::writeBytes);
            start = end;
        }
        return frames;
    }
}
