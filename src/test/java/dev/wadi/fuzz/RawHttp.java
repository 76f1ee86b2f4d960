package dev.wadi.fuzz;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wadi.testing.Api;
import dev.wadi.testing.Programs;
import java.io.BufferedInputStream;
import java.io.EOFException;
import java.io.IOException;
import java.io.InputStream;
import java.net.InetAddress;
import java.net.Socket;
import java.net.http.HttpHeaders;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/** One request with bytes that the JDK's client would refuse to send. Only what would break its framing is left out. */
final class RawHttp {
    private RawHttp() {}

    /** The body of a streamed answer is not read. */
    static Api.Reply send(int port, String method, String target, Map<String, String> headers, byte[] body)
            throws IOException {
        StringBuilder head = new StringBuilder(method + " " + target.replaceAll("\\s", "") + " HTTP/1.1\r\n");
        headers.forEach((name, value) ->
                head.append((name + ": " + value).replaceAll("[\r\n]", "")).append("\r\n"));
        head.append("Host: localhost\r\nContent-Length: ").append(body.length).append("\r\n\r\n");
        try (Socket socket = new Socket(InetAddress.getLoopbackAddress(), port)) {
            socket.setSoTimeout((int) Programs.PATIENCE.toMillis());
            socket.setSoLinger(true, 0);
            socket.getOutputStream().write((head + new String(body, ISO_8859_1)).getBytes(ISO_8859_1));
            return read(new BufferedInputStream(socket.getInputStream()));
        }
    }

    private static Api.Reply read(InputStream input) throws IOException {
        int status = Integer.parseInt(line(input).substring(9, 12));
        Map<String, List<String>> fields = new HashMap<>();
        for (String line = line(input); !line.isEmpty(); line = line(input)) {
            String[] field = line.split(": ", 2);
            fields.put(field[0], List.of(field[1]));
        }
        HttpHeaders headers = HttpHeaders.of(fields, (name, value) -> true);
        int length = (int) headers.firstValueAsLong("Content-Length").orElse(0);
        return new Api.Reply(status, headers, new String(input.readNBytes(length), UTF_8));
    }

    private static String line(InputStream input) throws IOException {
        StringBuilder line = new StringBuilder();
        for (int b = input.read(); b != '\n'; b = input.read()) {
            if (b < 0) {
                throw new EOFException("The gateway hung up without an answer");
            }
            line.append((char) b);
        }
        return line.toString().strip();
    }
}
