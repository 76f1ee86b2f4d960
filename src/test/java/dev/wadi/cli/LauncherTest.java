package dev.wadi.cli;

import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.testing.Programs;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

class LauncherTest {
    @Test
    void aJavaThatIsTooOldIsNamed(@TempDir Path javaHome) throws Exception {
        Path java =
                Files.createFile(Files.createDirectory(javaHome.resolve("bin")).resolve("java"));
        assertThat(java.toFile().setExecutable(true)).isTrue();
        Files.writeString(javaHome.resolve("release"), "IMPLEMENTOR=\"Debian\"\nJAVA_VERSION=\"21.0.5\"\n");
        ProcessBuilder launcher = new ProcessBuilder("bin/wadi", "serve");
        launcher.environment().put("JAVA_HOME", javaHome.toString());

        Process process = Programs.start(launcher);

        assertThat(process.errorReader().readAllAsString()).contains("is Java 21.0.5", "Install Java 25");
        assertThat(process.waitFor()).isEqualTo(1);
    }
}
