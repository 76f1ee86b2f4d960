package dev.wadi.cli;

import dev.wadi.Gateway;
import dev.wadi.settings.Settings;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "serve", description = "Runs the gateway, as application.properties and the environment set it up.")
final class Serve implements Callable<Integer> {
    @Override
    public Integer call() throws Exception {
        Settings settings = Main.settings();
        Logging.setUp(settings);
        Running running = new Running();
        running.onExit(new Gateway(settings)::close);
        return running.untilSignal();
    }
}
