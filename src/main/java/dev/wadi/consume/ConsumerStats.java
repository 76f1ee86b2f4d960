package dev.wadi.consume;

import java.util.Map;
import java.util.concurrent.atomic.LongAdder;

/** What one consumer has done in this process. */
public final class ConsumerStats {
    public final LongAdder handled = new LongAdder();
    public final LongAdder failures = new LongAdder();
    public final LongAdder redeliveries = new LongAdder();
    public final LongAdder deadLetters = new LongAdder();
    public final Map<Loss.Kind, LongAdder> losses = Map.of(
            Loss.Kind.GAP, new LongAdder(), Loss.Kind.RESET, new LongAdder(), Loss.Kind.RECREATED, new LongAdder());

    volatile double lag = Double.NaN;

    /** Events that no process has settled yet. Not a number while that is unknown. */
    public double lag() {
        return lag;
    }
}
