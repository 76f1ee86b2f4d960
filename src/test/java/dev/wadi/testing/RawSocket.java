package dev.wadi.testing;

import static dev.wadi.testing.Programs.unchecked;
import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.io.OutputStream;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.net.http.HttpHeaders;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** HTTP on loopback by hand, for what a real client would refuse to send or would not leave unfinished. */
public final class RawSocket implements AutoCloseable {
    public static final String WEB_SOCKET = String.join(
            "\r\n",
            "Connection: Upgrade",
            "Upgrade: websocket",
            "Sec-WebSocket-Version: 13",
            "Sec-WebSocket-Key: AAAAAAAAAAAAAAAAAAAAAA==");

    private final Socket socket = new Socket();
    private final InputStream input;

    public RawSocket(int port) {
        input = unchecked(() -> {
            socket.setSoTimeout((int) Programs.PATIENCE.toMillis());
            socket.setSoLinger(true, 0);
            socket.setTcpNoDelay(true);
            socket.connect(new InetSocketAddress(InetAddress.getLoopbackAddress(), port));
            return new BufferedInputStream(socket.getInputStream());
        });
    }

    /** A null token sends none. */
    public static String head(String method, String target, String token, String... headers) {
        return method + " " + target + " HTTP/1.1\r\nHost: localhost\r\n"
                + (token == null ? "" : "Authorization: Bearer " + token + "\r\n")
                + (headers.length == 0 ? "" : String.join("\r\n", headers) + "\r\n") + "\r\n";
    }

    /** The head of a publish. */
    public static String announce(String token, int bodyBytes) {
        return head("POST", Api.PUBLISH, token, "Content-Length: " + bodyBytes);
    }

    /** One byte for each character. */
    public RawSocket send(String text) {
        return send(text.getBytes(ISO_8859_1));
    }

    public RawSocket send(byte[] bytes) {
        return unchecked(() -> {
            socket.getOutputStream().write(bytes);
            return this;
        });
    }

    /** False if the gateway has closed the socket. */
    public boolean trySend(String text) {
        try {
            send(text);
            return true;
        } catch (IllegalStateException closed) {
            return false;
        }
    }

    /** The body of a streamed answer is not read. */
    public Api.Reply reply() {
        return unchecked(() -> {
            int status = Integer.parseInt(line().substring(9, 12));
            Map<String, List<String>> fields = new HashMap<>();
            for (String line = line(); !line.isEmpty(); line = line()) {
                String[] field = line.split(": ", 2);
                fields.put(field[0], List.of(field[1]));
            }
            HttpHeaders headers = HttpHeaders.of(fields, (name, value) -> true);
            int length = (int) headers.firstValueAsLong("Content-Length").orElse(0);
            return new Api.Reply(status, headers, new String(input.readNBytes(length), UTF_8));
        });
    }

    /** Reads until the gateway closes the socket. False if it stays silent and open instead. */
    public boolean ends() {
        try {
            input.transferTo(OutputStream.nullOutputStream());
            return true;
        } catch (IOException e) {
            return !(e instanceof SocketTimeoutException);
        }
    }

    private String line() throws IOException {
        StringBuilder line = new StringBuilder();
        for (int b = input.read(); b != '\n'; b = input.read()) {
            if (b < 0) {
                throw new EOFException("The gateway hung up without an answer");
            }
            line.append((char) b);
        }
        return line.toString().strip();
    }

    @Override
    public void close() {
        unchecked(() -> {
            socket.close();
            return null;
        });
    }
}
