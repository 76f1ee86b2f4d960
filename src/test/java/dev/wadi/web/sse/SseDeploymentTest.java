package dev.wadi.web.sse;

import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.event.Text;
import dev.wadi.testing.Api;
import dev.wadi.testing.Certificates;
import dev.wadi.testing.Node;
import dev.wadi.testing.Programs;
import dev.wadi.testing.ScriptClient;
import dev.wadi.testing.Subscriber;
import java.net.http.HttpClient;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;

/** Server-sent events with what stands between a gateway and its users: browsers, proxies and TLS. */
class SseDeploymentTest {
    private static final String PAGE = "http://127.0.0.1:" + Programs.freePort();

    private static Node node;

    @BeforeAll
    static void start() {
        node = new Node("wadi.http.origins", PAGE);
    }

    @AfterAll
    static void stop() {
        node.close();
    }

    private static Subscriber eventSource(Api api, String query) {
        String url = api.url() + Api.EVENTS + "?access_token=" + Text.percentEncode(api.token()) + query;
        return new ScriptClient(PAGE, "eventSource", url);
    }

    @Test
    void aBareEventSourceResumesAcrossARestartWithoutAHole() {
        Api api = node.newTenant();
        String[] settings = {
            "wadi.environment",
            node.environment(),
            "wadi.http.origins",
            PAGE,
            "wadi.http.port",
            "" + Programs.freePort()
        };
        Node first = new Node(settings);
        try (first;
                Subscriber browser = eventSource(first.withToken(api.token()), "")) {
            browser.live();
            List<Long> stored = new ArrayList<>(api.storeMany(3, 1));
            assertThat(browser.offsets(3)).isEqualTo(stored);
            first.close();
            stored = new ArrayList<>(api.storeMany(3, 1));
            try (Node second = new Node(settings)) {
                stored.add(second.withToken(api.token()).store("t", "r"));
                assertThat(browser.offsets(4)).isEqualTo(stored);
            }
        }
    }

    @Test
    void aBareEventSourceReadsAReplayOnceAndStops() {
        Api api = node.newTenant();
        List<Long> stored = api.storeMany(3, 1);
        try (Subscriber browser = eventSource(api, "&to=now")) {
            assertThat(browser.offsets(3)).isEqualTo(stored);
            browser.expect("wadi.end");
            browser.expect("client.closed");
        }
    }

    @Test
    void smallEventsPassOneByOneThroughADefaultNginx() throws Exception {
        Programs.require("nginx");
        Api api = node.newTenant();
        int port = Programs.freePort();
        Path folder = Programs.scratch("nginx");
        Files.writeString(folder.resolve("nginx.conf"), """
                daemon off; master_process off; pid pid; error_log errors; events {}
                http {
                  access_log off; client_body_temp_path .; proxy_temp_path .;
                  fastcgi_temp_path .; scgi_temp_path .; uwsgi_temp_path .;
                  server { listen 127.0.0.1:%d; location / { proxy_pass %s; } }
                }
                """.formatted(port, api.url()));
        Process nginx = Programs.start(new ProcessBuilder("nginx", "-p", folder + "/", "-c", "nginx.conf"));
        try {
            eventually().until(() -> Programs.isListening(port));
            Api proxied = new Api("http://127.0.0.1:" + port, api.token());
            try (Subscriber live = new SseClient(Api.HTTP, proxied, "").live()) {
                for (int i = 0; i < 3; i++) {
                    long offset = api.store("t", "r");
                    assertThat(live.offsets(1)).containsExactly(offset);
                }
            }
            try (Subscriber replay = new SseClient(Api.HTTP, proxied, "to=now")) {
                replay.offsets(3);
                replay.expect("wadi.end");
                assertThat(replay.closeCode()).isEqualTo(1000);
            }
        } finally {
            nginx.destroy();
        }
    }

    @Test
    void underTlsReadersThatShareFramesGetAllWhetherTheyKeepUpOrNot() throws Exception {
        Certificates tls = Certificates.forLocalhost();
        HttpClient https = HttpClient.newBuilder().sslContext(tls.trusted()).build();
        Api api = node.newTenant();
        try (Node secure = new Node(
                "wadi.environment", node.environment(),
                "wadi.http.tls.cert", tls.cert(),
                "wadi.http.tls.key", tls.key())) {
            Api overTls = new Api("https://localhost:" + secure.gateway().port(), api.token());
            try (Subscriber slow = new SseClient(https, overTls, "").live();
                    Subscriber quick = new SseClient(https, overTls, "").live()) {
                slow.pause();
                List<Long> stored = new ArrayList<>();
                while (secure.metric("wadi_fell_behind_total") == 0) {
                    List<Long> more = api.storeMany(20, 50_000);
                    assertThat(quick.offsets(20)).isEqualTo(more);
                    stored.addAll(more);
                    assertThat(stored).hasSizeLessThan(2000);
                }
                slow.resume();
                assertThat(slow.offsets(stored.size())).isEqualTo(stored);
            }
        }
    }
}
