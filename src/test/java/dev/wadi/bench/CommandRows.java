package dev.wadi.bench;

import dev.wadi.bench.Result.By;
import dev.wadi.testing.GatewayProcess;
import dev.wadi.testing.Node;
import dev.wadi.testing.Programs;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.stream.Stream;

/** Whole programs, timed from before their process starts. */
final class CommandRows {
    private CommandRows() {}

    static List<Row> rows() {
        return List.of(
                new Row(
                        "cli",
                        "features",
                        Row.Varies.BY_SIZE,
                        "bin/wadi token, publish and replay",
                        CommandRows::commands),
                Row.of("start-up", "features", "bin/wadi serve until it is ready", (rig, setup) -> startUp(rig))
                        .varying(Row.Varies.NEVER));
    }

    private static List<Result> commands(Rig rig, Setup setup) throws Exception {
        Server wadi = rig.wadi();
        try (Load load = new Load(wadi, Requests.batches(setup, 100))) {
            rig.rounds().warm(wadi, load::round, Pace.flatOut(0));
        }
        int count = setup.atMost(100_000, 200 << 20);
        Path folder = Programs.scratch("cli");
        try {
            Path in = folder.resolve("in.jsonl");
            Path out = folder.resolve("out.jsonl");
            // Without ids, so that each round stores them anew.
            Files.write(in, Collections.nCopies(count, setup.shortForm()));
            Figures token = rig.rounds().median(() -> run(wadi, 0, "token", "--tenant", "t"));
            Figures one =
                    rig.rounds().median(() -> run(wadi, 1, "publish", "--type", "reading", "--data", setup.data()));
            Figures file = rig.rounds().median(() -> {
                wadi.rest();
                return run(wadi, count, "publish", in.toString());
            });
            Figures replay = rig.rounds().median(() -> {
                Files.deleteIfExists(out);
                Figures figures = run(wadi, 0, "replay", out.toString());
                try (Stream<String> lines = Files.lines(out)) {
                    if (lines.count() != count) {
                        throw new IOException("bin/wadi replay did not write " + count + " events");
                    }
                }
                return figures;
            });
            return List.of(
                    By.TIME.alone("bin/wadi token", token),
                    By.TIME.alone("bin/wadi publish, of one event", one),
                    By.TIME.alone("bin/wadi publish, of a file of %,d events".formatted(count), file),
                    By.TIME.alone("bin/wadi replay, of %,d events to a file".formatted(count), replay));
        } finally {
            Programs.delete(folder);
        }
    }

    private static Figures run(Server wadi, int stores, String... arguments) throws Exception {
        ProcessBuilder command = new ProcessBuilder(Stream.concat(Stream.of("bin/wadi"), Stream.of(arguments))
                        .toList())
                .redirectOutput(ProcessBuilder.Redirect.DISCARD);
        command.environment().put("WADI_URL", "http://127.0.0.1:" + wadi.port());
        command.environment().put("WADI_AUTH_SECRET", Node.SECRET);
        command.environment().put("WADI_TOKEN", Node.token("t"));
        long before = wadi.stored();
        long start = System.nanoTime();
        Process process = Programs.start(command);
        List<String> errors = process.errorReader().lines().toList();
        if (process.waitFor() != 0) {
            throw new IOException("bin/wadi " + arguments[0] + " failed: " + errors);
        }
        Figures figures = since(start);
        wadi.requireStored(before, stores);
        return figures;
    }

    private static Result startUp(Rig rig) throws Exception {
        BenchStream stream = rig.newStream("start");
        Callable<Figures> stock = () -> {
            long start = System.nanoTime();
            try (StockCamel ignored = new StockCamel(rig.natsUrls(), stream)) {
                return since(start);
            }
        };
        Callable<Figures> wadi = () -> {
            long start = System.nanoTime();
            try (GatewayProcess ignored = rig.newGateway("spare")) {
                return since(start);
            }
        };
        List<Figures> sides = Rounds.inTurns(1, rig.rounds().count(), List.of(wadi, stock));
        return By.TIME.compare(
                "bin/wadi serve, until it is ready", sides.get(0), StockCamel.NAME, sides.get(1), Target.NONE);
    }

    private static Figures since(long start) {
        return Figures.timed((System.nanoTime() - start) / 1e6);
    }
}
