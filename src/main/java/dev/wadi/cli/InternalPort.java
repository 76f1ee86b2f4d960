package dev.wadi.cli;

import dev.wadi.settings.Key;
import java.io.IOException;
import java.net.http.HttpResponse;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** How a command reaches a node's internal port. */
final class InternalPort extends Remote {
    @Option(
            names = "--url",
            defaultValue = "${env:WADI_ADMIN_URL}",
            description = "A gateway's internal port. Default: WADI_ADMIN_URL, else this one's.")
    @Nullable
    String url;

    @Override
    String base() {
        if (url == null) {
            url = "http://127.0.0.1:" + Main.settings().get(Key.INTERNAL_PORT);
        }
        return url;
    }

    HttpResponse<String> send(String method, String path, String... headers) throws IOException, InterruptedException {
        return send(method, path, new byte[0], headers);
    }
}
