package dev.wadi.testing;

import java.io.InputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.security.KeyStore;
import java.security.cert.CertificateFactory;
import javax.net.ssl.SSLContext;
import javax.net.ssl.TrustManagerFactory;

/** A self-signed certificate for the name localhost and no address, and its key, as PEM files. */
public record Certificates(String cert, String key) {
    public static Certificates forLocalhost() {
        Programs.require("openssl");
        Path folder = Programs.scratch("tls");
        String request = "cd \"$0\" && openssl req -x509 -newkey rsa:2048 -nodes -subj /CN=localhost"
                + " -addext subjectAltName=DNS:localhost -keyout key.pem -out cert.pem";
        Programs.run("sh", "-c", request, folder.toString());
        return new Certificates(folder + "/cert.pem", folder + "/key.pem");
    }

    /** For a client that trusts this certificate alone. */
    public SSLContext trusted() throws Exception {
        KeyStore store = KeyStore.getInstance("PKCS12");
        store.load(null, null);
        try (InputStream pem = Files.newInputStream(Path.of(cert))) {
            store.setCertificateEntry(
                    "server", CertificateFactory.getInstance("X.509").generateCertificate(pem));
        }
        TrustManagerFactory trust = TrustManagerFactory.getInstance("PKIX");
        trust.init(store);
        SSLContext context = SSLContext.getInstance("TLS");
        context.init(null, trust.getTrustManagers(), null);
        return context;
    }
}
