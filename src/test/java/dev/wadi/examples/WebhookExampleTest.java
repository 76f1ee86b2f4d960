package dev.wadi.examples;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpServer;
import dev.wadi.testing.Node;
import dev.wadi.testing.Programs;
import dev.wadi.testing.RouteFolder;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.util.ArrayList;
import java.util.Base64;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.Test;

class WebhookExampleTest {
    private static final String SECRET = "a+key&with=${odd} signs, long enough";

    private record Call(String line, Headers headers, String body) {
        String expectedSignature() throws Exception {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(SECRET.getBytes(UTF_8), "HmacSHA256"));
            String signed = headers.getFirst("webhook-id") + "." + headers.getFirst("webhook-timestamp") + "." + body;
            return "v1," + Base64.getEncoder().encodeToString(mac.doFinal(signed.getBytes(UTF_8)));
        }
    }

    @Test
    void theTenantsEventsArriveWholeAndSignedAndAFailureIsRetriedUnderTheSameId() throws Exception {
        BlockingQueue<Call> calls = new LinkedBlockingQueue<>();
        Queue<Integer> statuses = new ConcurrentLinkedQueue<>(List.of(500, 302));
        HttpServer receiver = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        receiver.createContext("/", http -> {
            calls.add(new Call(
                    http.getRequestMethod() + " " + http.getRequestURI(),
                    http.getRequestHeaders(),
                    new String(http.getRequestBody().readAllBytes(), UTF_8)));
            http.getResponseHeaders().add("Location", "/elsewhere");
            http.sendResponseHeaders(Objects.requireNonNullElse(statuses.poll(), 204), -1);
            http.close();
        });
        receiver.start();
        String url = "http://127.0.0.1:" + receiver.getAddress().getPort() + "/hook?key=a%2Bb";
        try (Node node = new RouteFolder()
                .copyExample("webhook.yaml")
                .start(
                        "webhook.tenant",
                        "t",
                        "webhook.url",
                        url,
                        "webhook.secret",
                        SECRET,
                        "webhook.backoff",
                        "10ms")) {
            node.as("other").store("theirs", "r");
            node.as("t")
                    .publish("{\"type\":\"ours\",\"source\":\"/s\",\"data\":{\"größe\":2.50}}")
                    .expect(201);
            List<String> ids = new ArrayList<>();
            for (int i = 0; i < 3; i++) {
                Call call = calls.poll(Programs.PATIENCE.toSeconds(), TimeUnit.SECONDS);
                assertThat(call.line).isEqualTo("POST /hook?key=a%2Bb");
                assertThat(call.body).contains("\"type\":\"ours\"", "{\"größe\":2.50}");
                assertThat(call.headers.getFirst("Content-Type")).startsWith("application/cloudevents+json");
                assertThat(call.headers.getFirst("webhook-signature")).isEqualTo(call.expectedSignature());
                assertThat(call.headers.values().toString()).doesNotContain(SECRET);
                ids.add(call.headers.getFirst("webhook-id"));
            }
            assertThat(ids).containsOnly(ids.get(0));

            node.as("t").store("next", "r");
            Call next = calls.poll(Programs.PATIENCE.toSeconds(), TimeUnit.SECONDS);
            assertThat(next.body).contains("\"type\":\"next\"");
            assertThat(next.headers.getFirst("webhook-id")).isNotIn(ids);
        } finally {
            receiver.stop(0);
        }
    }
}
