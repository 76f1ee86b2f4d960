package dev.wadi.bench;

import java.util.function.ToDoubleFunction;

/**
 * One comparison.
 *
 * @param what the work that was measured, with every count that the event size has bounded
 * @param unit of both sides' values
 */
record Result(String what, String unit, Side wadi, Side peer, Target target) {
    record Side(String name, double value, Figures figures) {
        static final Side NOBODY = limit("", Double.NaN);

        static Side limit(String name, double value) {
            return new Side(name, value, Figures.NONE);
        }
    }

    /** The figure by which a row compares. */
    record By(String unit, ToDoubleFunction<Figures> figure) {
        static final By EVENTS = new By("events/s", Figures::rate);
        static final By DELIVERIES = new By("deliveries/s", Figures::rate);
        static final By P50 = new By("ms at p50", Figures::p50);
        static final By P99 = new By("ms at p99", Figures::p99);
        static final By TIME = new By("ms", Figures::time);
        static final By CPU = new By("µs of CPU", Figures::serverCpu);

        Result compare(String what, Figures wadi, String peerName, Figures peer, Target target) {
            return new Result(what, unit, side("Wadi", wadi), side(peerName, peer), target);
        }

        Result alone(String what, Figures wadi) {
            return new Result(what, unit, side("Wadi", wadi), Side.NOBODY, Target.NONE);
        }

        Side side(String name, Figures figures) {
            return new Side(name, figure.applyAsDouble(figures), figures);
        }
    }

    /** A figure that has a limit in place of a peer. */
    static Result limited(String what, String unit, Side wadi, double limit) {
        return new Result(what, unit, wadi, Side.limit("Limit", limit), Target.atMost(1));
    }

    double ratio() {
        return wadi.value() / peer.value();
    }

    Result withoutTarget() {
        return new Result(what, unit, wadi, peer, Target.NONE);
    }
}
