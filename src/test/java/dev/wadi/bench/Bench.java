package dev.wadi.bench;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.PrintStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.Set;
import java.util.concurrent.Callable;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.ParameterException;
import picocli.CommandLine.Parameters;

/** {@code bin/bench}: picks rows, runs them for each setup, and reports. */
@Command(
        name = "bin/bench",
        sortOptions = false,
        usageHelpWidth = 110,
        description = {
            "Starts Wadi and its peers on loopback, drives them with one load generator, and compares them.",
            "A refused or missing event voids its row. The exit code is 1 if a row is void or misses its target.",
            "Tables go to standard output; progress and the servers' pids go to standard error.",
            "The gateway runs with -Xmx512m, and gets JAVA_OPTS and any WADI_* settings.",
            ""
        })
public final class Bench implements Callable<Integer> {
    private static final int LARGEST_WITH_TARGETS = 2048;
    private static final Path FOLDER = Path.of(System.getProperty("bench.folder", ""));
    private static final Pattern SIZE = Pattern.compile("(?i)(\\d{1,5}) ?(B|KB?)?");
    private static final Set<String> TARGET_GROUPS = Set.of("publish", "fan-out", "replay", "scale");
    private static final List<Row> ROWS = Stream.of(
                    PublishRows.targets(),
                    FanOutRows.targets(),
                    ReplayRows.targets(),
                    ScaleRows.targets(),
                    FanOutRows.features(),
                    List.of(ScaleRows.unmatchedExpressions(), PublishRows.conditional()),
                    ConsumerRows.rows(),
                    ClientRows.rows(),
                    CommandRows.rows(),
                    LogRows.rows())
            .flatMap(List::stream)
            .toList();

    @Parameters(
            paramLabel = "ROW",
            defaultValue = "targets",
            description =
                    "Rows or groups, as listed below; 'targets' (the default) for the first four groups; or 'all'.")
    private List<String> names;

    @Option(
            names = "--size",
            split = ",",
            paramLabel = "SIZE",
            defaultValue = "200B",
            description = "Event sizes, such as 200B,2KB,64KB. Targets hold up to 2KB. Default: 200B.")
    private List<String> sizes;

    @Option(
            names = "--tenants",
            split = ",",
            paramLabel = "N",
            defaultValue = "1",
            description = "Among how many tenants the events and sockets are shared out, such as 1,500. Default: 1.")
    private List<Integer> tenants;

    @Option(names = "--cluster", description = "Three nats-servers, with three replicas of each stream.")
    private boolean cluster;

    @Option(names = "--seconds", defaultValue = "2", description = "The length of a round. Default: 2.")
    private double seconds;

    @Option(names = "--rounds", defaultValue = "3", description = "A figure is the median of so many. Default: 3.")
    private int rounds;

    @Option(
            names = "--warm-up",
            paramLabel = "<seconds>",
            defaultValue = "30",
            description = "Each side warms up until the JVMs' compilers are quiet, or this long. Default: 30.")
    private double warmUp;

    @Option(names = "--markdown", paramLabel = "FILE", description = "Writes the tables here too, after each row.")
    private Path markdown;

    @Option(names = "--chart", paramLabel = "FILE", description = "Draws the ratios and their targets as SVG.")
    private Path chart;

    @Option(
            names = {"-h", "--help"},
            usageHelp = true,
            description = "Shows this text.")
    @SuppressWarnings("UnusedVariable") // picocli reads it.
    private boolean help;

    private final CommandLine command = new CommandLine(this);

    public static void main(String[] args) {
        Locale.setDefault(Locale.ROOT);
        System.setOut(new PrintStream(System.out, true, UTF_8));
        System.setErr(new PrintStream(System.err, true, UTF_8));
        CommandLine command = new Bench().command;
        command.getCommandSpec()
                .usageMessage()
                .footerHeading("%nRows, each behind its group:%n")
                .footer(ROWS.stream()
                        .map(row -> "  %-9s %-16s %s".formatted(row.group(), row.name(), row.summary()))
                        .toArray(String[]::new));
        System.exit(command.execute(args));
    }

    static void say(String format, Object... values) {
        System.err.printf(format + "%n", values);
    }

    @Override
    public Integer call() throws Exception {
        List<Row> rows = chosenRows();
        List<Setup> setups = setups();
        List<Line> lines = new ArrayList<>();
        try (Rig rig = new Rig(new Rounds(rounds, seconds, warmUp), cluster)) {
            // After Ctrl-C too, since a store may hold gigabytes.
            Runtime.getRuntime().addShutdownHook(new Thread(rig::close));
            for (Setup setup : setups) {
                for (Row row : rows) {
                    if (row.runsAt(setup, setups.get(0)) && !rig.isClosed()) {
                        lines.addAll(run(rig, row, setup));
                        save(lines);
                    }
                }
            }
        }
        System.out.print(Report.markdown(lines));
        return lines.stream().anyMatch(Line::fails) ? 1 : 0;
    }

    private static List<Line> run(Rig rig, Row row, Setup setup) {
        say("%tT %s, %s, tenants: %d", System.currentTimeMillis(), row.name(), setup.sizeText(), setup.tenants());
        try {
            boolean hasTargets = !row.varies().bySize() || setup.size() <= LARGEST_WITH_TARGETS;
            List<Result> results = row.work().run(rig, setup);
            List<Line> lines = new ArrayList<>();
            for (Result result : results) {
                String name = row.name() + (results.size() > 1 ? " " + (lines.size() + 1) : "");
                lines.add(new Line(name, row, setup, hasTargets ? result : result.withoutTarget(), ""));
            }
            lines.forEach(line -> say(
                    "  %s %s %s %s",
                    Line.number(line.result().wadi().value()), line.result().unit(), line.ratio(), line.verdict()));
            return lines;
        } catch (Exception e) {
            say("  VOID: %s", e);
            rig.recover();
            return List.of(
                    new Line(row.name(), row, setup, null, e.getMessage() == null ? e.toString() : e.getMessage()));
        }
    }

    private void save(List<Line> lines) throws Exception {
        if (markdown != null) {
            Files.writeString(FOLDER.resolve(markdown), Report.markdown(lines));
        }
        if (chart != null) {
            Files.writeString(FOLDER.resolve(chart), Chart.svg(lines));
        }
    }

    private List<Row> chosenRows() {
        for (String name : names) {
            if (ROWS.stream().noneMatch(row -> isNamed(row, name))) {
                throw new ParameterException(command, "There is no row or group '" + name + "'.");
            }
        }
        return ROWS.stream()
                .filter(row -> names.stream().anyMatch(name -> isNamed(row, name)))
                .toList();
    }

    private static boolean isNamed(Row row, String name) {
        return List.of(row.name(), row.group(), "all").contains(name)
                || (name.equals("targets") && TARGET_GROUPS.contains(row.group()));
    }

    private List<Setup> setups() {
        if (!(seconds >= 0.1) || rounds < 1 || !(warmUp >= 0)) {
            throw new ParameterException(command, "There is at least one round of 0.1 s, and no negative warm-up.");
        }
        try {
            return sizes.stream()
                    .flatMap(size -> tenants.stream().map(count -> new Setup(bytes(size), count)))
                    .distinct()
                    .toList();
        } catch (IllegalArgumentException e) {
            throw new ParameterException(command, e.getMessage());
        }
    }

    private static int bytes(String size) {
        Matcher parts = SIZE.matcher(size);
        if (!parts.matches()) {
            throw new IllegalArgumentException("'" + size + "' is not a size such as 200B or 2KB.");
        }
        return Integer.parseInt(parts.group(1)) * (size.toUpperCase(Locale.ROOT).contains("K") ? 1024 : 1);
    }
}
