package dev.wadi.cli;

import dev.wadi.Gateway;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import picocli.CommandLine.Command;

@Command(name = "serve", description = "Runs the gateway, as application.properties and the environment set it up.")
final class Serve implements Callable<Integer> {
    @Override
    public Integer call() throws Exception {
        Gateway gateway = new Gateway(Main.settings());
        return runUntilSignal(gateway::close);
    }

    /** Never returns: the process ends once SIGTERM or Ctrl-C has had the stop run. */
    static int runUntilSignal(Runnable stop) throws InterruptedException {
        Runtime.getRuntime().addShutdownHook(new Thread(stop, "wadi-stop"));
        new CountDownLatch(1).await();
        return 0;
    }
}
