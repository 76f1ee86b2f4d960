package dev.wadi.overload;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import java.io.EOFException;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Map;
import java.util.Queue;
import java.util.TreeMap;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.HdrHistogram.Histogram;

/** Sends one request over and over by the clock, on whichever connection is free, and ignores Retry-After. */
final class Flood implements AutoCloseable {
    static final double FLAT_OUT = 1e9;

    private static final Pattern HEAD = Pattern.compile("(?is).*?content-length: (\\d+)\r\n(?:.*?\r\n)??\r\n");

    /** For each status, the microseconds that its answers took. */
    record Answers(Map<Integer, Histogram> byStatus, long sent, double seconds) {
        long count(int status) {
            return byStatus.containsKey(status) ? byStatus.get(status).getTotalCount() : 0;
        }

        String statuses() {
            return String.join(
                    ", ",
                    byStatus.keySet().stream()
                            .map(status -> Table.text("%d: %,d", status, count(status)))
                            .toList());
        }
    }

    private final Selector selector = Selector.open();
    private final Queue<Connection> free = new ArrayDeque<>();
    private final ByteBuffer input = ByteBuffer.allocate(1 << 17);
    private final ByteBuffer request;
    private final int connections;
    private final int port;
    private Map<Integer, Histogram> answers;

    Flood(Site site, int connections, String text) throws IOException {
        this.connections = connections;
        this.port = site.port();
        this.request = ByteBuffer.allocateDirect(text.length())
                .put(text.getBytes(ISO_8859_1))
                .flip();
        for (int i = 0; i < connections; i++) {
            connect();
        }
    }

    private void connect() throws IOException {
        free.add(new Connection(Crowd.connect(SocketChannel.open(), port)));
    }

    /** Returns when every request has its answer. */
    Answers run(double perSecond, Duration time) throws IOException {
        answers = new TreeMap<>();
        long start = System.nanoTime();
        long sent = 0;
        for (long past = 0; past < time.toNanos() || free.size() < connections; past = System.nanoTime() - start) {
            if (past > time.plusSeconds(30).toNanos()) {
                throw new IOException(connections - free.size() + " requests got no answer");
            }
            for (; past < time.toNanos() && sent < past / 1e9 * perSecond && !free.isEmpty(); sent++) {
                free.remove().send();
            }
            selector.select(2);
            for (SelectionKey key : selector.selectedKeys()) {
                ((Connection) key.attachment()).proceed();
            }
            selector.selectedKeys().clear();
        }
        return new Answers(answers, sent, (System.nanoTime() - start) / 1e9);
    }

    @Override
    public void close() throws IOException {
        for (SelectionKey key : selector.keys()) {
            key.channel().close();
        }
        selector.close();
    }

    private final class Connection {
        private final SocketChannel socket;
        private final SelectionKey key;
        private final ByteBuffer output = request.duplicate();
        private long sentAt;
        private int status;
        private long unread;

        Connection(SocketChannel socket) throws IOException {
            this.socket = socket;
            this.key = socket.configureBlocking(false).register(selector, 0, this);
        }

        void send() throws IOException {
            sentAt = System.nanoTime();
            status = 0;
            output.rewind();
            write();
        }

        void proceed() throws IOException {
            if (key.isWritable()) {
                write();
            }
            if (key.isReadable()) {
                read();
            }
            if (status != 0 && unread == 0 && !output.hasRemaining()) {
                free.add(this);
            }
        }

        private void write() throws IOException {
            socket.write(output);
            key.interestOps(SelectionKey.OP_READ | (output.hasRemaining() ? SelectionKey.OP_WRITE : 0));
        }

        /** On loopback, an answer's head comes in one piece. */
        private void read() throws IOException {
            int length = socket.read(input.clear());
            if (length < 0 && sentAt == 0) {
                // It had been silent for too long.
                socket.close();
                free.remove(this);
                connect();
                return;
            }
            if (length < 0) {
                throw new EOFException("The gateway hung up on a publisher");
            }
            if (status == 0) {
                Matcher head = HEAD.matcher(new String(input.array(), 0, Math.min(length, 512), ISO_8859_1));
                if (!head.lookingAt()) {
                    throw new IOException("An answer had no length");
                }
                status = Crowd.status(input);
                unread = head.end() + Long.parseLong(head.group(1));
                answers.computeIfAbsent(status, first -> new Histogram(2))
                        .recordValue((System.nanoTime() - sentAt) / 1000);
            }
            unread -= length;
        }
    }
}
