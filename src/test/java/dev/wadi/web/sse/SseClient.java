package dev.wadi.web.sse;

import static dev.wadi.testing.Programs.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.testing.Api;
import dev.wadi.testing.Subscriber;
import dev.wadi.testing.Valve;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStream;
import java.io.InputStreamReader;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;

/** A subscriber on the JDK's HTTP client. Its close code is the one in the stream's last comment. */
public final class SseClient extends Subscriber {
    /** For each event or notice, the lines before its data. */
    final List<List<String>> fields = new CopyOnWriteArrayList<>();

    private final Valve valve = new Valve();
    private final InputStream body;

    public SseClient(HttpClient http, Api api, String query, String... headers) {
        HttpRequest.Builder request = HttpRequest.newBuilder(URI.create(api.url() + Api.EVENTS + "?" + query))
                .version(HttpClient.Version.HTTP_1_1)
                .header("Accept", "text/event-stream")
                .header("Authorization", "Bearer " + api.token());
        if (headers.length > 0) {
            request.headers(headers);
        }
        var response = unchecked(() -> http.send(request.build(), HttpResponse.BodyHandlers.ofInputStream()));
        assertThat(response.statusCode()).isEqualTo(200);
        assertThat(response.headers().firstValue("Content-Type")).hasValue("text/event-stream");
        body = response.body();
        new Thread(this::read).start();
    }

    private void read() {
        int code = 0;
        List<String> before = new ArrayList<>();
        try (BufferedReader lines = new BufferedReader(new InputStreamReader(body, UTF_8))) {
            for (String line = lines.readLine(); line != null; line = lines.readLine()) {
                valve.pass();
                if (line.isEmpty()) {
                    before = new ArrayList<>();
                } else if (line.startsWith("data: ")) {
                    fields.add(before);
                    receive(line.substring("data: ".length()));
                } else if (line.startsWith(": ")) {
                    code = Integer.parseInt(line.substring(2, 6));
                } else {
                    before.add(line);
                }
            }
            closed.complete(code);
        } catch (IOException e) {
            closed.complete(1006);
        }
    }

    @Override
    public void pause() {
        valve.shut();
    }

    @Override
    public void resume() {
        valve.open();
    }

    @Override
    public void close() {
        valve.open();
        unchecked(() -> {
            body.close();
            return null;
        });
    }
}
