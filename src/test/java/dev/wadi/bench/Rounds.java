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
        return flatOut.withLatencyOf(rested(server, side, Pace.steady(steadyRate), seconds));
    }

    Figures measure(Server server, Paced side, Pace pace) throws Exception {
        warm(server, side, pace);
        return median(() -> rested(server, side, pace, seconds));
    }

    void warm(Server server, Paced side, Pace pace) throws Exception {
        if (server.stream() != null) {
            server.stream().forgetIds();
        }
        warm(server.meter(), () -> rested(server, side, pace, QUIET_SECONDS + 0.1));
    }

    /** For work of a fixed amount. */
    Figures measure(Meter meter, Callable<Figures> round) throws Exception {
        warm(meter, round);
        return median(round);
    }

    Figures median(Callable<Figures> round) throws Exception {
        return inTurns(0, count, List.of(round)).get(0);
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

    private static Figures rested(Server server, Paced side, Pace pace, double seconds) throws Exception {
        server.rest();
        return side.round(pace, seconds);
    }

    /** A server that an earlier row has warmed passes at the first try. */
    private void warm(Meter meter, Callable<Figures> round) throws Exception {
        double spent = 0;
        while (spent < warmUp) {
            double before = meter.compiling();
            double stretch = 0;
            while (stretch < Math.min(QUIET_SECONDS, warmUp)) {
                stretch += round.call().time() / 1e3;
            }
            spent += stretch;
            if (meter.compiling() - before < QUIET_CORES * stretch) {
                break;
            }
        }
        Bench.say("  warmed up for %.0f s; measuring", spent);
    }
}
