package dev.wadi.chaos;

import java.nio.file.Path;
import java.util.List;
import java.util.Random;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;

@Command(
        name = "bin/chaos",
        showDefaultValues = true,
        sortOptions = false,
        description =
                "Breaks a NATS cluster, Redis and two gateways under load, and checks what clients saw against the"
                        + " log. Exits with 1 on a violation, or if publishing stops for over 10 s after a leader's death.")
public final class Chaos implements Callable<Integer> {
    @Option(
            names = "--seed",
            description = "Fixes the order of the faults and every random choice, but not the timing.")
    long seed = 1;

    @Option(names = "--faults", description = "How many.")
    int faults = Fault.values().length;

    @Option(names = "--events", description = "At least so many are spread over the faults.")
    long events = 50_000;

    @Option(names = "--kinds", split = ",", paramLabel = "KIND", description = "The faults to choose from.")
    List<Fault> kinds = List.of(Fault.values());

    @Option(names = "--untimed", description = "Do not judge recovery times, as on a busy machine.")
    boolean untimed;

    @Option(names = "--help", usageHelp = true, description = "Show this.")
    boolean help;

    public static void main(String[] arguments) {
        // A gateway restarts here beside a cluster under load, which takes longer than in a test.
        System.setProperty("patience", "100");
        System.exit(new CommandLine(new Chaos()).execute(arguments));
    }

    @Override
    public Integer call() {
        Random seeds = new Random(seed);
        Report report = new Report(!untimed);
        Thread.setDefaultUncaughtExceptionHandler((thread, e) -> report.fail(thread.getName() + ": " + e));
        Path logs = Path.of("target", "chaos", "seed-" + seed);
        try (Site site = new Site()) {
            System.out.printf(
                    "Seed %d, nats-server %s. The servers' logs will be in %s.%n",
                    seed, site.nats.servers().get(0).client().getServerInfo().getVersion(), logs);
            List<Fault> schedule = Fault.schedule(kinds, faults, seeds);
            try (Run run = new Run(site, seeds, report)) {
                try {
                    run.strike(schedule, events);
                } catch (RuntimeException e) {
                    report.fail("The run broke off: " + e);
                }
                run.judge();
            } catch (RuntimeException | AssertionError e) {
                report.fail("The run could not be judged: " + e);
            } finally {
                site.copyLogs(logs);
            }
        }
        return report.conclude() ? 0 : 1;
    }
}
