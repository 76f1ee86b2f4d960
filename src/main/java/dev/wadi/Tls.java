package dev.wadi;

import dev.wadi.settings.BadSetting;
import dev.wadi.settings.Key;
import dev.wadi.settings.Settings;
import io.vertx.core.Vertx;
import io.vertx.core.net.PemKeyCertOptions;
import io.vertx.core.net.PemTrustOptions;
import java.nio.file.Path;
import java.util.Optional;
import javax.net.ssl.SSLContext;
import org.jspecify.annotations.Nullable;

/** TLS from the PEM files that settings name. */
record Tls(Settings settings) {
    @Nullable
    PemKeyCertOptions identity(Key<Optional<String>> certificate, Key<Optional<String>> key) {
        Optional<Path> certificateFile = settings.file(certificate);
        Optional<Path> keyFile = settings.file(key);
        if (certificateFile.isEmpty() && keyFile.isEmpty()) {
            return null;
        }
        return new PemKeyCertOptions()
                .setCertPath(certificateFile
                        .orElseThrow(() -> new BadSetting(certificate, "is needed with " + key))
                        .toString())
                .setKeyPath(keyFile.orElseThrow(() -> new BadSetting(key, "is needed with " + certificate))
                        .toString());
    }

    @Nullable
    PemTrustOptions trust(Key<Optional<String>> ca) {
        return settings.file(ca)
                .map(file -> new PemTrustOptions().addCertPath(file.toString()))
                .orElse(null);
    }

    /** Null if none of the three is set. Without a CA file, the runtime's own authorities are trusted. */
    @Nullable
    SSLContext client(
            Vertx vertx, Key<Optional<String>> ca, Key<Optional<String>> certificate, Key<Optional<String>> key) {
        PemKeyCertOptions identity = identity(certificate, key);
        PemTrustOptions trust = trust(ca);
        if (identity == null && trust == null) {
            return null;
        }
        try {
            SSLContext context = SSLContext.getInstance("TLS");
            context.init(
                    identity == null
                            ? null
                            : identity.getKeyManagerFactory(vertx).getKeyManagers(),
                    trust == null ? null : trust.getTrustManagerFactory(vertx).getTrustManagers(),
                    null);
            return context;
        } catch (Exception e) {
            throw new BadSetting(ca, "or the certificate and key beside it are not usable PEM: " + e.getMessage());
        }
    }
}
