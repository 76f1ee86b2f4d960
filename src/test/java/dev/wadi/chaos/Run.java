package dev.wadi.chaos;

import dev.wadi.chaos.Checker.Kind;
import dev.wadi.chaos.Checker.Violation;
import dev.wadi.chaos.History.Seen;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Random;

/** Puts clients on a site, strikes it with one fault after another, and records. */
final class Run implements AutoCloseable {
    /** Longer than publishing may take to resume, so that mending the damage cannot be what met that aim. */
    private static final Duration LONGEST_HOLD = Duration.ofSeconds(12);

    /** With the hold, this stays within the duplicate window, past which a retry may rightly be stored again. */
    private static final Duration LONGEST_RECOVERY = Duration.ofSeconds(90);

    private static final int SECONDS_OF_FLOW_PER_FAULT = 5;

    private final Pulses pulses = new Pulses();
    private final List<Reader> readers = new ArrayList<>();
    private final Site site;
    private final Random seeds;
    private final Report report;
    private final Publishers publishers;

    Run(Site site, Random seeds, Report report) {
        this.site = site;
        this.seeds = seeds;
        this.report = report;
        List<String> tenants = Events.TENANTS;
        int first = 0;
        for (Protocol protocol : Protocol.values()) {
            int turn = first++;
            for (Follower.Habit habit : Follower.Habit.values()) {
                String tenant = tenants.get(turn++ % tenants.size());
                readers.add(new Follower(site, tenant, protocol, habit, pulses, new Random(seeds.nextLong())));
            }
        }
        readers.add(new RouteWatch(site, pulses));
        readers.add(new Service(site, tenants.get(1), true, pulses));
        readers.add(new Service(site, tenants.get(2), false, pulses));
        publishers = new Publishers(site, pulses, seeds, report);
    }

    /** Spreads at least so many events over the faults. Stops at a fault that the site does not get over. */
    void strike(List<Fault> schedule, long events) {
        long share = events / Math.max(1, schedule.size());
        boolean well = isWell("the start");
        for (int i = 0; i < schedule.size() && well; i++) {
            // Makes up for a lag or a lead within the next few faults, and never by more than half.
            long ahead = publishers.count() - i * share;
            long next = Math.max(share / 2, Math.min(share * 3 / 2, share - ahead / 3));
            publishers.pace(next / SECONDS_OF_FLOW_PER_FAULT);
            well = strike(schedule.get(i), new Random(seeds.nextLong()));
        }
        publishers.pace(share / SECONDS_OF_FLOW_PER_FAULT);
        while (well && publishers.count() < events) {
            well = isWell("the last fault");
        }
    }

    private boolean strike(Fault fault, Random random) {
        Clock.sleep(random.nextInt(500, 1500));
        var stage = new Fault.Stage() {
            String victim;
            Instant began;

            @Override
            public void begin(String hit) {
                victim = hit;
                began = Instant.now();
                pulses.watch();
            }

            @Override
            public void hold() {
                pulses.awaitAll(LONGEST_HOLD);
            }
        };
        fault.strike(site, random, stage);
        Duration lasted = Duration.between(stage.began, Instant.now());
        boolean well = isWell(fault.toString());
        report.add(
                new Report.Row(fault, stage.victim, stage.began, lasted, pulses.longestSilences(), publishers.count()));
        return well;
    }

    private boolean isWell(String after) {
        site.awaitWhole();
        List<String> silent = pulses.awaitAll(LONGEST_RECOVERY);
        if (!silent.isEmpty()) {
            report.fail("No recovery after " + after + ": " + silent);
        }
        return silent.isEmpty();
    }

    /** Gives the readers time to catch up, and judges what they then have. */
    void judge() {
        readers.forEach(Reader::hurry);
        publishers.close();
        site.awaitWhole();
        List<Seen> log = site.readLog();
        long deadline = Clock.millis() + LONGEST_RECOVERY.toMillis();
        while (true) {
            History history = new History(log, publishers.acknowledged(), new ArrayList<>(), new ArrayList<>());
            readers.forEach(reader -> reader.addTo(history));
            List<Violation> violations = Checker.check(history);
            if (Clock.millis() > deadline || violations.stream().noneMatch(Run::mayYetArrive)) {
                report.add(history, publishers.retries(), violations);
                return;
            }
            Clock.sleep(2000 + log.size() / 100);
        }
    }

    private static boolean mayYetArrive(Violation violation) {
        return violation.kind() == Kind.MISSED || violation.kind() == Kind.NEITHER_HANDLED_NOR_DEAD;
    }

    @Override
    public void close() {
        readers.forEach(Reader::close);
    }
}
