package dev.wadi.cli;

import dev.wadi.event.Text;
import java.io.IOException;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Parameters;

@Command(name = "consumers", description = "Works on the durable consumers of routes and services.")
final class ConsumerCommands {
    @Command(description = "Removes a consumer and its position. Remove its route first. Its dead letters stay.")
    void forget(@Mixin AdminOptions admin, @Parameters(paramLabel = "CONSUMER") String consumer)
            throws IOException, InterruptedException {
        System.out.println(admin.send("DELETE", "consumers/" + Text.percentEncode(consumer)));
    }
}
