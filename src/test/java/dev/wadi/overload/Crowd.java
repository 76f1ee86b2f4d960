package dev.wadi.overload;

import static dev.wadi.testing.Programs.unchecked;
import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.wadi.testing.Programs;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.ClosedSelectorException;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;

/** Many sockets that each send one text, and then read and discard all that comes, or never read. */
final class Crowd implements AutoCloseable {
    /** How many had an answer of each status. */
    final Map<Integer, Integer> statuses = new ConcurrentHashMap<>();

    private final List<SocketChannel> sockets = new ArrayList<>();
    private final Selector selector = unchecked(Selector::open);
    private final ByteBuffer input = ByteBuffer.allocateDirect(1 << 18);
    private final int port;

    Crowd(Site site) {
        port = site.port();
        Programs.background("crowd", this::read);
    }

    static SocketChannel connect(SocketChannel socket, int port) throws IOException {
        socket.setOption(StandardSocketOptions.SO_LINGER, 0).setOption(StandardSocketOptions.TCP_NODELAY, true);
        socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        return socket;
    }

    /** Of the answer that starts the buffer. */
    static int status(ByteBuffer answer) {
        return (answer.get(9) - '0') * 100 + (answer.get(10) - '0') * 10 + answer.get(11) - '0';
    }

    void addReader(String text) throws IOException {
        add(SocketChannel.open(), text).configureBlocking(false).register(selector, SelectionKey.OP_READ, "unanswered");
        selector.wakeup();
    }

    /** With a small receive buffer, so that a thousand of them do not use up the machine's memory for sockets. */
    void addDeaf(String text) throws IOException {
        add(SocketChannel.open().setOption(StandardSocketOptions.SO_RCVBUF, 4096), text);
    }

    int answered() {
        return statuses.values().stream().mapToInt(count -> count).sum();
    }

    private SocketChannel add(SocketChannel socket, String text) throws IOException {
        sockets.add(connect(socket, port));
        try {
            socket.write(ByteBuffer.wrap(text.getBytes(ISO_8859_1)));
        } catch (IOException closedAlready) {
            // The gateway may cut off a socket in the middle of a long text.
        }
        return socket;
    }

    private void read() {
        try {
            while (true) {
                selector.select(this::read);
            }
        } catch (IOException | ClosedSelectorException closed) {
            // The crowd has gone.
        }
    }

    private void read(SelectionKey key) {
        try {
            if (((SocketChannel) key.channel()).read(input.clear()) < 0) {
                key.cancel();
            } else if (key.attach(null) != null) {
                statuses.merge(status(input), 1, Integer::sum);
            }
        } catch (IOException reset) {
            key.cancel();
        }
    }

    @Override
    public void close() throws IOException {
        selector.close();
        for (SocketChannel socket : sockets) {
            socket.close();
        }
    }
}
