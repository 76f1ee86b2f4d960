package dev.wadi.chaos;

import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.function.BinaryOperator;

/** The pulses of all clients that never rest. */
final class Pulses {
    private record Named(Pulse.Of of, String name, Pulse pulse) {}

    private final List<Named> all = new CopyOnWriteArrayList<>();

    Pulse add(Pulse.Of of, String name) {
        Pulse pulse = new Pulse();
        all.add(new Named(of, name, pulse));
        return pulse;
    }

    void watch() {
        all.forEach(named -> named.pulse().watch());
    }

    /** Waits until each has beaten after the next second, in which stragglers arrive. Names those that have not. */
    List<String> awaitAll(Duration patience) {
        long began = System.nanoTime();
        long since = began + Duration.ofSeconds(1).toNanos();
        List<Named> silent = new ArrayList<>(all);
        while (!silent.isEmpty() && System.nanoTime() - began < patience.toNanos()) {
            Clock.sleep(50);
            silent.removeIf(named -> named.pulse().hasBeatenSince(since));
        }
        return silent.stream().map(named -> named.of() + " of " + named.name()).toList();
    }

    /** For each kind, that of the client which waited longest. */
    Map<Pulse.Of, Duration> longestSilences() {
        Map<Pulse.Of, Duration> longest = new EnumMap<>(Pulse.Of.class);
        all.forEach(named -> longest.merge(
                named.of(), named.pulse().longestSilence(), BinaryOperator.maxBy(Comparator.naturalOrder())));
        return longest;
    }
}
