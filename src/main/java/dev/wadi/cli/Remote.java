package dev.wadi.cli;

import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Path;
import java.security.GeneralSecurityException;
import java.security.KeyStore;
import java.security.cert.Certificate;
import java.security.cert.CertificateFactory;
import java.time.Duration;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Option;

/** One of a gateway's ports, over HTTP or HTTPS. */
abstract class Remote {
    @Option(
            names = "--ca",
            paramLabel = "PEM",
            defaultValue = "${env:WADI_CA}",
            description = "The authority to trust for https. Default: WADI_CA, else Java's own.")
    @Nullable
    Path ca;

    private @Nullable HttpClient client;

    abstract String base();

    URI uri(String pathAndQuery) {
        if (!base().matches("(?i)https?://.+")) {
            throw new IllegalArgumentException("--url must start with http:// or https://.");
        }
        return URI.create(base().replaceFirst("/+$", "") + pathAndQuery);
    }

    /** Headers come as name, value, name, value. */
    HttpResponse<String> send(String method, String path, byte[] body, String... headers)
            throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(uri(path))
                .timeout(Duration.ofSeconds(30))
                .method(method, HttpRequest.BodyPublishers.ofByteArray(body));
        if (headers.length > 0) {
            request.headers(headers);
        }
        HttpClient http = client();
        try {
            return http.send(request.build(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw Failure.unreachable(uri(""), e);
        }
    }

    HttpClient client() throws IOException {
        if (client == null) {
            HttpClient.Builder builder =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).connectTimeout(Duration.ofSeconds(5));
            client = (ca == null ? builder : builder.sslContext(trusting(ca))).build();
        }
        return client;
    }

    private static SSLContext trusting(Path authorities) throws IOException {
        try (InputStream pem = new FileInputStream(authorities.toFile())) {
            KeyStore store = KeyStore.getInstance(KeyStore.getDefaultType());
            store.load(null, null);
            for (Certificate authority : CertificateFactory.getInstance("X.509").generateCertificates(pem)) {
                store.setCertificateEntry("ca" + store.size(), authority);
            }
            TrustManagerFactory trust = TrustManagerFactory.getInstance(TrustManagerFactory.getDefaultAlgorithm());
            trust.init(store);
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(null, trust.getTrustManagers(), null);
            return context;
        } catch (GeneralSecurityException e) {
            throw new IllegalArgumentException("--ca must name a file of certificates in PEM: " + e.getMessage());
        }
    }
}
