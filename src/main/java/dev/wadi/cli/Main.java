package dev.wadi.cli;

import dev.wadi.settings.Settings;
import java.nio.file.Path;
import picocli.CommandLine;
import picocli.CommandLine.Command;
import picocli.CommandLine.ScopeType;

/** The entry point behind bin/wadi. */
@Command(
        name = "wadi",
        description = "A multi-tenant CloudEvents gateway.",
        mixinStandardHelpOptions = true,
        versionProvider = Main.Version.class,
        exitCodeListHeading = "%nExit codes:%n",
        exitCodeList = {
            "0:Done",
            Failure.OTHER + ":Failed",
            Failure.USAGE + ":The command line or a setting is wrong",
            Failure.UNAVAILABLE + ":The gateway is out of reach or not ready; try again",
            Failure.DENIED + ":The token was refused",
            Failure.INCOMPLETE + ":A replay lacks events that the log no longer has"
        },
        scope = ScopeType.INHERIT,
        subcommands = {
            Dev.class,
            Serve.class,
            Token.class,
            Publish.class,
            Tail.class,
            Replay.class,
            Status.class,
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
                    Logging.failed(failure);
                    return Failure.exitCode(failure);
                })
                .execute(args));
    }

    static final class Version implements CommandLine.IVersionProvider {
        @Override
        public String[] getVersion() {
            return new String[] {"wadi " + Main.class.getPackage().getImplementationVersion()};
        }
    }

    static Settings settings() {
        return Settings.load(Path.of(System.getProperty("wadi.home", ".")).toAbsolutePath(), System.getenv());
    }
}
