package dev.wadi.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.ByteOrder;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;

/** One keep-alive HTTP connection with at most one request under way. It allocates nothing. */
final class Publisher {
    private static final byte[] LENGTH = "content-length:".getBytes(ISO_8859_1);
    private static final int BLANK_LINE = 0x0d0a0d0a;
    private static final int STATUS_AT = "HTTP/1.1 ".length();

    private final SocketChannel channel;
    private final SelectionKey key;
    private final Requests requests;
    private final ByteBuffer out;
    private final ByteBuffer in = ByteBuffer.allocateDirect(1 << 16);
    private long due;

    Publisher(int port, Selector selector, Requests requests) throws IOException {
        this.requests = requests;
        out = ByteBuffer.allocateDirect(requests.longest()).order(ByteOrder.LITTLE_ENDIAN);
        channel = Subscription.connect(port);
        key = channel.configureBlocking(false).register(selector, SelectionKey.OP_READ, this);
    }

    /** When the request under way was meant to leave. */
    long due() {
        return due;
    }

    void send(int firstNumber, int group, long dueAt) throws IOException {
        due = dueAt;
        requests.heads().get(group % requests.heads().size()).write(out.clear(), firstNumber, group);
        requests.body().write(out, firstNumber, group);
        out.flip();
        write();
    }

    /** Call it when the socket is ready. True once the request has been accepted; a refusal throws. */
    boolean proceed() throws IOException {
        if (key.isWritable()) {
            write();
        }
        if (!key.isReadable()) {
            return false;
        }
        if (channel.read(in) < 0) {
            throw new EOFException("a publisher was disconnected");
        }
        if (!isComplete()) {
            return false;
        }
        if (in.get(STATUS_AT) != '2') {
            throw new IOException("a publish was refused: " + ISO_8859_1.decode(in.flip()));
        }
        in.clear();
        return true;
    }

    private void write() throws IOException {
        channel.write(out);
        key.interestOps(SelectionKey.OP_READ | (out.hasRemaining() ? SelectionKey.OP_WRITE : 0));
    }

    private boolean isComplete() {
        int end = in.position();
        int length = -1;
        for (int at = 0; at + 4 <= end; at++) {
            if (in.get(at) != '\r') {
                continue;
            }
            if (in.getInt(at) == BLANK_LINE) {
                // Without a length the body is chunked, and its last chunk is empty.
                return length >= 0
                        ? end >= at + 4 + length
                        : end > at + 4 && in.getInt(end - 4) == BLANK_LINE && in.get(end - 5) == '0';
            }
            length = Math.max(length, lengthAt(at + 2, end));
        }
        return false;
    }

    /** Negative if the line is another header. */
    private int lengthAt(int line, int end) {
        int at = line;
        for (byte letter : LENGTH) {
            if (at == end || (in.get(at++) | 0x20) != letter) {
                return -1;
            }
        }
        int length = 0;
        for (; at < end && in.get(at) != '\r'; at++) {
            length = in.get(at) == ' ' ? length : length * 10 + in.get(at) - '0';
        }
        return length;
    }
}
