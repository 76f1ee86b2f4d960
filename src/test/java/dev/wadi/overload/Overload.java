package dev.wadi.overload;

import java.time.Duration;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(
        name = "bin/overload",
        description = "Runs each scenario against a gateway with a 256 MB heap and default settings, on loopback."
                + " Exits with 1 if a check fails. Needs 20,000 open files.")
public final class Overload implements Callable<Integer> {
    interface Scenario {
        void run(Site site, Table table) throws Exception;
    }

    @Parameters(
            paramLabel = "SCENARIO",
            description = "batches, slow-route, singles, large, input, replays, reconnect, connections, filters,"
                    + " deaf, bodies, strangers or soak. Default: all but the soak.")
    private List<String> chosen = new ArrayList<>();

    @Option(names = "--minutes", description = "The length of the soak, 8 or more. Default: 20.")
    private int minutes = 20;

    @SuppressWarnings("UnusedVariable") // picocli reads it.
    @Option(names = "--help", usageHelp = true)
    private boolean help;

    public static void main(String[] arguments) {
        System.exit(new CommandLine(new Overload()).execute(arguments));
    }

    @Override
    public Integer call() {
        Map<String, Scenario> scenarios = new LinkedHashMap<>();
        scenarios.put("batches", Publishing::batches);
        scenarios.put("slow-route", Publishing::slowRoute);
        scenarios.put("singles", Publishing::singles);
        scenarios.put("large", Publishing::large);
        scenarios.put("input", Publishing::input);
        scenarios.put("replays", Reading::replays);
        scenarios.put("reconnect", Reading::reconnect);
        scenarios.put("connections", Reading::connections);
        scenarios.put("filters", Reading::filters);
        scenarios.put("deaf", Stalling::deaf);
        scenarios.put("bodies", Stalling::bodies);
        scenarios.put("strangers", Stalling::strangers);
        List<String> names = chosen.isEmpty() ? List.copyOf(scenarios.keySet()) : chosen;
        scenarios.put("soak", new Soak(Duration.ofMinutes(minutes)));
        if (!scenarios.keySet().containsAll(names) || minutes < 8) {
            System.err.println("The scenarios are " + scenarios.keySet() + ", and a soak takes 8 minutes or more.");
            return 2;
        }
        Table table = new Table();
        for (String name : names) {
            table.begin(name);
            try (Site site = new Site(name.equals("soak") ? Soak.QUOTAS : Map.of())) {
                try {
                    scenarios.get(name).run(site, table);
                } catch (Exception | AssertionError e) {
                    table.check("Ran to its end", e.toString(), "yes", false);
                }
                site.checkLog(table);
            }
        }
        return table.passed() ? 0 : 1;
    }
}
