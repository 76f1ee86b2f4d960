package dev.wadi.cli;

import dev.wadi.Gateway;
import dev.wadi.auth.Scope;
import dev.wadi.event.Text;
import dev.wadi.settings.Key;
import dev.wadi.settings.Settings;
import java.io.IOException;
import java.util.EnumSet;
import java.util.concurrent.Callable;
import picocli.CommandLine.Command;

@Command(name = "dev", description = "Runs a nats-server and the gateway on loopback, with all state under data/.")
final class Dev implements Callable<Integer> {
    private static final String LOOPBACK = "127.0.0.1";

    @Override
    public Integer call() throws Exception {
        Settings given = Main.settings();
        Logging.setUp(given);
        Settings settings = given.isChanged(Key.HTTP_HOST) ? given : given.with(Key.HTTP_HOST, LOOPBACK);
        String secret = DevKey.findOrMake(settings);
        if (settings.get(Key.AUTH_SECRET).isEmpty()) {
            settings = settings.with(Key.AUTH_SECRET, secret);
        }
        Running running = new Running();
        if (settings.get(Key.LOG).equals("jetstream") && !settings.isChanged(Key.NATS_URL)) {
            LocalNats nats =
                    new LocalNats(natsProgram(), settings.path(Key.DATA_DIR).resolve("nats"));
            running.onExit(nats::close);
            settings = settings.with(Key.NATS_URL, nats.url());
        }
        Gateway gateway = new Gateway(settings);
        running.onExit(gateway::close);
        greet(settings, gateway, secret);
        return running.untilSignal();
    }

    private static String forShell(String word) {
        return word.matches("[\\w./+-]+") ? word : "'" + word.replace("'", "'\\''") + "'";
    }

    /** A script finds the server or fetches it, as it does for the tests. */
    private static String natsProgram() throws IOException, InterruptedException {
        Process finder = new ProcessBuilder(System.getProperty("wadi.home", ".") + "/bin/find-server", "nats-server")
                .redirectError(ProcessBuilder.Redirect.INHERIT)
                .start();
        String program = finder.inputReader().readLine();
        if (finder.waitFor() != 0 || program == null) {
            throw new IOException("There is no nats-server to start.");
        }
        return program;
    }

    private static void greet(Settings settings, Gateway gateway, String secret) {
        String token = GatewayOptions.sign("demo", secret);
        String operator = GatewayOptions.sign("demo", EnumSet.allOf(Scope.class), secret);
        String url = GatewayOptions.url(settings, gateway.port());
        String wadi = forShell(System.getProperty("wadi.command", "bin/wadi"));
        System.out.print(
                """

                Wadi is ready at %1$s. Ctrl-C stops it.

                A token for the tenant "demo", good for a day:

                  %2$s

                Subscribe in a second terminal:

                  %3$s tail --url %1$s --token '%2$s'

                Publish in a third:

                  %3$s publish --url %1$s --token '%2$s' --type greeting --data '{"hello":"world"}'

                Or open the console. This link signs in with every scope:

                  http://%4$s:%5$d/console#token=%6$s

                """.formatted(url, token, wadi, LOOPBACK, gateway.internalPort(), Text.percentEncode(operator)));
    }
}
