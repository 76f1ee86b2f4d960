package dev.wadi.bench;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.StandardSocketOptions;
import java.nio.ByteBuffer;
import java.nio.channels.SocketChannel;

/**
 * How one subscriber opens its socket.
 *
 * @param hello a WebSocket message to send once the server has answered, or empty
 * @param ready what the server has sent once events will follow
 */
record Subscription(String request, String hello, String ready) {
    private static final String END_OF_HEAD = "\r\n\r\n";
    private static final String SUBSCRIBED = "wadi.subscribed";

    enum Protocol {
        WEBSOCKET,
        SSE,
        SIGNALR;

        private String headers() {
            return this == SSE ? "Accept: text/event-stream\r\n" : """
                      Connection: Upgrade\r
                      Upgrade: websocket\r
                      Sec-WebSocket-Version: 13\r
                      Sec-WebSocket-Key: d2FkaS1iZW5jaG1hcmstMQ==\r
                      """;
        }
    }

    /** A WebSocket. */
    static Subscription toWadi(String tenant, String query) {
        return toWadi(Protocol.WEBSOCKET, tenant, Api.EVENTS + "?" + query, "");
    }

    static Subscription toResource(Protocol protocol, String tenant, String resource) {
        if (protocol != Protocol.SIGNALR) {
            return toWadi(protocol, tenant, Api.EVENTS + "?resource=" + resource, "");
        }
        String hello = "{\"protocol\":\"json\",\"version\":1}\u001e{\"type\":1,\"target\":\"Subscribe\",\"arguments\":"
                + "[{\"subscriptionId\":\"s\",\"filter\":{\"resources\":[\"" + resource + "\"]}}]}\u001e";
        return toWadi(protocol, tenant, "/v1/subscribe", hello);
    }

    /** A peer has no SignalR, and serves plain WebSockets in its place. */
    static Subscription toPeer(Protocol protocol, String path) {
        return new Subscription(get(path, protocol.headers()), "", END_OF_HEAD);
    }

    private static Subscription toWadi(Protocol protocol, String tenant, String path, String hello) {
        return new Subscription(get(path, Requests.bearer(Node.token(tenant)) + protocol.headers()), hello, SUBSCRIBED);
    }

    static String get(String path, String headers) {
        return "GET " + path + " HTTP/1.1\r\nHost: 127.0.0.1\r\n" + headers + "\r\n";
    }

    /** Closing it resets it, so that thousands leave no ports in TIME_WAIT. */
    static SocketChannel connect(int port) throws IOException {
        SocketChannel channel = SocketChannel.open(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
        channel.socket().setSoTimeout(Load.PATIENCE_MILLIS);
        return channel.setOption(StandardSocketOptions.TCP_NODELAY, true).setOption(StandardSocketOptions.SO_LINGER, 0);
    }

    static void send(SocketChannel channel, String text) throws IOException {
        channel.write(ISO_8859_1.encode(text));
    }

    /** Follows the request. Nothing may be published meanwhile, since it drops what it reads. */
    void complete(SocketChannel channel) throws IOException {
        StringBuilder answer = new StringBuilder();
        readUntil(channel, answer, END_OF_HEAD);
        if (!answer.substring(9, 12).matches("101|200")) {
            throw new IOException("a subscription was refused: " + answer);
        }
        if (!hello.isEmpty()) {
            // A masked text frame with a two-byte length; a mask of zeros leaves the text as it is.
            ByteBuffer frame = ByteBuffer.allocate(8 + hello.length())
                    .putShort((short) 0x81fe)
                    .putShort((short) hello.length())
                    .putInt(0);
            channel.write(frame.put(hello.getBytes(ISO_8859_1)).flip());
        }
        readUntil(channel, answer, ready);
    }

    private static void readUntil(SocketChannel channel, StringBuilder answer, String text) throws IOException {
        byte[] bytes = new byte[1024];
        while (answer.indexOf(text) < 0) {
            int read = channel.socket().getInputStream().read(bytes);
            if (read < 0) {
                throw new IOException("a subscription was closed: " + answer);
            }
            answer.append(new String(bytes, 0, read, ISO_8859_1));
        }
    }
}
