package dev.wadi.cli;

import java.util.Deque;
import java.util.concurrent.ConcurrentLinkedDeque;
import java.util.concurrent.CountDownLatch;

/** What a server process has started. It is stopped in reverse however the process ends, even during start-up. */
final class Running {
    private final Deque<Runnable> stops = new ConcurrentLinkedDeque<>();

    Running() {
        Runtime.getRuntime().addShutdownHook(new Thread(() -> stops.forEach(Runnable::run), "wadi-stop"));
    }

    void onExit(Runnable stop) {
        stops.push(stop);
    }

    /** Never returns: SIGTERM or Ctrl-C ends the process. */
    int untilSignal() throws InterruptedException {
        new CountDownLatch(1).await();
        return 0;
    }
}
