package dev.wadi.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import java.io.IOException;
import java.nio.ByteBuffer;
import java.nio.channels.SelectionKey;
import java.nio.channels.Selector;
import java.nio.channels.SocketChannel;
import java.util.regex.Matcher;
import java.util.regex.Pattern;

/** Reads a tenant's history from the gateway, and throws unless it is what was stored. */
final class Replays {
    private static final String QUERY = "from=beginning&to=now";
    private static final Pattern NEXT = Pattern.compile("(?im)^Link: <([^>]+)>");
    private static final Pattern LENGTH = Pattern.compile("(?im)^Content-Length: (\\d+)");

    private final ByteBuffer buffer = MarkScanner.newBuffer();
    private final ByteBuffer head = ByteBuffer.allocate(2048);
    private final int port;
    private final Setup setup;

    Replays(int port, Setup setup) {
        this.port = port;
        this.setup = setup;
    }

    void bySocket(String tenant, Tally stored) throws IOException {
        MarkScanner scanner = new MarkScanner(setup.size());
        try (SocketChannel channel = Subscription.connect(port);
                Selector selector = watch(channel)) {
            Subscription.send(channel, Subscription.toWadi(tenant, QUERY).request());
            while (scanner.seen().count() < stored.count()) {
                read(scanner, channel, selector);
            }
        }
        scanner.seen().requireSameAs(stored);
    }

    /** One page after the other, as their links lead. */
    void byPages(String tenant, Tally stored) throws IOException {
        MarkScanner scanner = new MarkScanner(setup.size());
        String authorization = Requests.bearer(Node.token(tenant));
        try (SocketChannel channel = Subscription.connect(port);
                Selector selector = watch(channel)) {
            for (String path = Api.EVENTS + "?limit=1000&" + QUERY; path != null; ) {
                Subscription.send(channel, Subscription.get(path, authorization));
                String headers = readHead(channel, selector);
                Matcher length = LENGTH.matcher(headers);
                if (!headers.startsWith("HTTP/1.1 200") || !length.find()) {
                    throw new IOException("a page was refused: " + headers);
                }
                long left = Long.parseLong(length.group(1)) - head.remaining();
                scanner.read(into -> into.put(head).position(), buffer, number -> {});
                while (left > 0) {
                    left -= read(scanner, channel, selector);
                }
                Matcher next = NEXT.matcher(headers);
                path = next.find() ? next.group(1) : null;
            }
        }
        scanner.seen().requireSameAs(stored);
    }

    /** Leaves in {@link #head} what it has read of the body. */
    private String readHead(SocketChannel channel, Selector selector) throws IOException {
        head.clear();
        while (true) {
            await(selector);
            if (channel.read(head) <= 0) {
                throw new IOException("a page's headers did not end");
            }
            String text = new String(head.array(), 0, head.position(), ISO_8859_1);
            int end = text.indexOf("\r\n\r\n");
            if (end >= 0) {
                head.flip().position(end + 4);
                return text.substring(0, end);
            }
        }
    }

    private int read(MarkScanner scanner, SocketChannel channel, Selector selector) throws IOException {
        await(selector);
        return scanner.read(channel::read, buffer, number -> {});
    }

    private static Selector watch(SocketChannel channel) throws IOException {
        return channel.configureBlocking(false)
                .register(Selector.open(), SelectionKey.OP_READ)
                .selector();
    }

    private static void await(Selector selector) throws IOException {
        if (selector.select(key -> {}, Load.PATIENCE_MILLIS) == 0) {
            throw new IOException("a replay stopped before its end");
        }
    }
}
