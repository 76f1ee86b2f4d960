package dev.wadi.bench;

import java.util.List;
import java.util.function.ToDoubleFunction;
import org.HdrHistogram.Histogram;

/**
 * What one side did in a round. Times are in milliseconds, and CPU in microseconds for each thing that the rate counts.
 * What was not measured is NaN.
 */
record Figures(
        double rate, double time, double p50, double p99, double serverCpu, double storeCpu, double generatorCpu) {
    static final Figures NONE = timed(Double.NaN);

    static Figures timed(double time) {
        return new Figures(Double.NaN, time, Double.NaN, Double.NaN, Double.NaN, Double.NaN, Double.NaN);
    }

    /** For nanoseconds. */
    static Histogram newHistogram() {
        return new Histogram(1000, 3_600_000_000_000L, 3);
    }

    /** Of each figure by itself. */
    static Figures median(List<Figures> rounds) {
        return new Figures(
                median(rounds, Figures::rate),
                median(rounds, Figures::time),
                median(rounds, Figures::p50),
                median(rounds, Figures::p99),
                median(rounds, Figures::serverCpu),
                median(rounds, Figures::storeCpu),
                median(rounds, Figures::generatorCpu));
    }

    private static double median(List<Figures> rounds, ToDoubleFunction<Figures> figure) {
        double[] sorted = rounds.stream().mapToDouble(figure).sorted().toArray();
        return (sorted[sorted.length / 2] + sorted[(sorted.length - 1) / 2]) / 2;
    }

    Figures withLatencyOf(Figures steady) {
        return new Figures(rate, time, steady.p50, steady.p99, serverCpu, storeCpu, generatorCpu);
    }
}
