package dev.wadi.chaos;

import dev.wadi.testing.Programs;

final class Clock {
    private Clock() {}

    static void sleep(long millis) {
        Programs.unchecked(() -> {
            Thread.sleep(Math.max(0, millis));
            return null;
        });
    }

    static long millis() {
        return System.nanoTime() / 1_000_000;
    }
}
