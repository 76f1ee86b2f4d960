package dev.wadi.settings;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.wadi.testing.Node;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Map;
import java.util.Properties;
import java.util.stream.Collectors;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class SettingsTest {
    @TempDir
    Path home;

    private Settings load(String file, Map<String, String> environment) throws IOException {
        Files.writeString(home.resolve("application.properties"), file);
        return Settings.load(home, environment);
    }

    @Test
    void theShippedFileListsEveryKeyWithItsDefault() throws IOException {
        Properties shipped = new Properties();
        try (var reader = Files.newBufferedReader(Path.of("application.properties"))) {
            shipped.load(reader);
        }
        assertThat(shipped).isEqualTo(Key.all().stream().collect(Collectors.toMap(Key::toString, Key::defaultValue)));
    }

    @Test
    void theEnvironmentOverridesTheFileAndItsOtherVariablesAreIgnored() throws IOException {
        Settings settings = load(
                "wadi.http.port=1\nwadi.internal.port=2\nmy.key=mine",
                Map.of("WADI_HTTP_PORT", "3", "WADI_AUTH_JWKS_URL", "https://id.example/keys", "WADI_PORT", "tcp://x"));
        assertThat(settings.get(Key.HTTP_PORT)).isEqualTo(3);
        assertThat(settings.get(Key.INTERNAL_PORT)).isEqualTo(2);
        assertThat(settings.get(Key.JWKS_URL)).isPresent();
        assertThat(settings.properties()).containsEntry("my.key", "mine");
    }

    @Test
    void aFileAsWindowsSavesItReadsTheSame() throws IOException {
        Settings settings = load("\uFEFFWadi.Log = Memory  \r\nwadi.limits.request-size = 2 mb\r\n", Map.of());
        assertThat(settings.get(Key.LOG)).isEqualTo("memory");
        assertThat(settings.get(Key.REQUEST_SIZE)).isEqualTo(2 << 20);
    }

    @ParameterizedTest
    @CsvSource({
        "wadi.http.prot,80",
        "wadi.http.port,eighty",
        "wadi.log,postgres",
        "wadi.environment,a.b",
        "wadi.auth.secret,hunter2",
        "wadi.nats.url,user:hunter2@host",
        "wadi.http.origins,app.example",
        "wadi.limits.stall,5",
        "WADI_LOG,memory"
    })
    void aBadKeyOrValueIsNamedWithoutTheValue(String key, String value) {
        assertThatThrownBy(() -> load(key + "=" + value, Map.of()))
                .hasMessageContaining(key)
                .hasMessageNotContaining("hunter2");
    }

    @Test
    void theGatewayRefusesToStartWithoutAWayToCheckTokens() {
        assertThatThrownBy(() -> new Node("wadi.auth.secret", "")).hasMessageContaining("wadi.auth.secret");
        assertThatThrownBy(() -> new Node("wadi.auth.jwks-url", "https://id.example/keys"))
                .hasMessageContaining("wadi.auth.issuer");
    }
}
