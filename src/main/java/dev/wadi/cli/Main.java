package dev.wadi.cli;

import dev.wadi.settings.Settings;
import java.nio.file.Path;
import org.slf4j.LoggerFactory;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The entry point behind bin/wadi. Exits with 0 on success, 1 on a failure and 2 on a wrong command line. */
@Command(
        name = "wadi",
        description = "A multi-tenant CloudEvents gateway.",
        mixinStandardHelpOptions = true,
        scope = ScopeType.INHERIT,
        subcommands = {
            Dev.class,
            Serve.class,
            Token.class,
            Publish.class,
            Tail.class,
            SubjectsCommand.class,
            Routes.class,
            Dead.class,
            ConsumerCommands.class
        })
public final class Main {
    private Main() {}

    public static void main(String[] args) {
        System.exit(new CommandLine(new Main())
                .setExpandAtFiles(false)
                .setExecutionExceptionHandler((failure, command, parsed) -> {
                    LoggerFactory.getLogger(Main.class).debug("The command failed", failure);
                    command.getErr()
                            .println("wadi: " + (failure.getMessage() == null ? failure : failure.getMessage()));
                    return 1;
                })
                .execute(args));
    }

    static Settings settings() {
        return Settings.load(Path.of(System.getProperty("wadi.home", ".")).toAbsolutePath(), System.getenv());
    }
}
