package dev.wadi.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;

import dev.wadi.testing.Api;
import dev.wadi.testing.RawSocket;
import java.util.Map;

/** One request with bytes that the JDK's client would refuse to send. Only what would break its framing is left out. */
final class RawHttp {
    private RawHttp() {}

    /** The body of a streamed answer is not read. */
    static Api.Reply send(int port, String method, String target, Map<String, String> headers, byte[] body) {
        StringBuilder head = new StringBuilder(method + " " + target.replaceAll("\\s", "") + " HTTP/1.1\r\n");
        headers.forEach((name, value) ->
                head.append((name + ": " + value).replaceAll("[\r\n]", "")).append("\r\n"));
        head.append("Host: localhost\r\nContent-Length: ").append(body.length).append("\r\n\r\n");
        try (RawSocket socket = new RawSocket(port)) {
            return socket.send(head + new String(body, ISO_8859_1)).reply();
        }
    }
}
