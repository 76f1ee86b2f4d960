package dev.wadi.testing;

import static dev.wadi.testing.Programs.unchecked;
import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.TimeUnit;

/** One of the JavaScript subscribers in src/test/js/clients.js. Skips the test where it cannot run. */
public final class ScriptClient extends Subscriber {
    public static final String NODE = "node";

    private final Process process;

    /** Runs in {@link #NODE}, or in Chromium on a page that it serves from the given origin. */
    public ScriptClient(String where, String... clientAndArguments) {
        requireNode();
        if (!where.equals(NODE)) {
            Programs.require("chromium");
        }
        List<String> command = new ArrayList<>(List.of("node", "src/test/js/run.js", where));
        command.addAll(List.of(clientAndArguments));
        process = Programs.start(new ProcessBuilder(command));
        new Thread(() -> process.inputReader(UTF_8).lines().forEach(this::receive)).start();
        new Thread(() -> {
                    process.errorReader().lines().forEach(System.err::println);
                    closed.complete(unchecked(process::waitFor));
                })
                .start();
    }

    /** Skips the test without node and the packages of src/test/js. */
    public static void requireNode() {
        Programs.require("node");
        Programs.require("bin/npm-packages has run", Files.isDirectory(Path.of("src/test/js/node_modules")));
    }

    @Override
    public void close() {
        unchecked(() -> {
            process.getOutputStream().close();
            return process.waitFor(Programs.PATIENCE.toSeconds(), TimeUnit.SECONDS);
        });
    }
}
