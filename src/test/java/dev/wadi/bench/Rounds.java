package dev.wadi.bench;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Callable;

/**
 * How a side is measured: a warm-up, and then the median of some rounds.
 *
 * @param warmUp the most seconds to wait for the JVMs' compilers to fall quiet
 */
record Rounds(int count, double seconds, double warmUp) {
    private static final double QUIET_CORES = 0.06;
    private static final double QUIET_SECONDS = 1.5;

    interface Paced {
        Figures round(Pace pace, double seconds) throws Exception;
    }

    /** The rate and CPU flat out, and the latency from one more round at a steady rate. */
    Figures measure(Load load, int window, int steadyRate) throws Exception {
        return measure(load.server(), load::round, window, steadyRate);
    }

    Figures measure(Server server, Paced side, int window, int steadyRate) throws Exception {
        Figures flatOut = measure(server, side, Pace.flatOut(window));
        return flatOut.withLatencyOf(rested(server, side, Pace.steady(steadyRate)));
    }

    Figures measure(Server server, Paced side, Pace pace) throws Exception {
        server.forgetIds();
        return measure(server.meter(), () -> rested(server, side, pace));
    }

    void warm(Server server, Paced side, Pace pace) throws Exception {
        warm(server.meter(), () -> rested(server, side, pace));
    }

    Figures measure(Meter meter, Callable<Figures> round) throws Exception {
        return median(warm(meter, round), round);
    }

    Figures median(Callable<Figures> round) throws Exception {
        return median(new ArrayList<>(), round);
    }

    /** Work of a fixed amount may take long. It is not repeated once it has had twice the time of all rounds. */
    private Figures median(List<Figures> done, Callable<Figures> round) throws Exception {
        while (done.size() < count && elapsed(done) < 2 * count * seconds) {
            done.add(round.call());
        }
        return Figures.median(done);
    }

    /** The medians of sides that take turns, so that what slows the machine slows them alike. */
    static List<Figures> inTurns(int warmUps, int rounds, List<Callable<Figures>> sides) throws Exception {
        List<List<Figures>> results = new ArrayList<>();
        sides.forEach(side -> results.add(new ArrayList<>()));
        for (int round = -warmUps; round < rounds; round++) {
            for (int side = 0; side < sides.size(); side++) {
                Figures figures = sides.get(side).call();
                if (round >= 0) {
                    results.get(side).add(figures);
                }
            }
        }
        return results.stream().map(Figures::median).toList();
    }

    private Figures rested(Server server, Paced side, Pace pace) throws Exception {
        server.rest();
        return side.round(pace, seconds);
    }

    /** Gives the rounds that found the compilers quiet, which count: a server that is warm already loses no time. */
    List<Figures> warm(Meter meter, Callable<Figures> round) throws Exception {
        List<Figures> stretch = new ArrayList<>();
        double spent = 0;
        while (spent < warmUp) {
            double before = meter.compiling();
            while (elapsed(stretch) < Math.min(QUIET_SECONDS, warmUp)) {
                stretch.add(round.call());
            }
            if (meter.compiling() - before < QUIET_CORES * elapsed(stretch)) {
                break;
            }
            spent += elapsed(stretch);
            stretch.clear();
        }
        Bench.say("  warmed up for %.0f s%s", spent, stretch.isEmpty() ? ", and the compilers are not yet quiet" : "");
        return stretch;
    }

    private static double elapsed(List<Figures> rounds) {
        return rounds.stream().mapToDouble(Figures::time).sum() / 1e3;
    }
}
