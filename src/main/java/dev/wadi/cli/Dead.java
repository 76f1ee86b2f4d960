package dev.wadi.cli;

import com.fasterxml.jackson.databind.JsonNode;
import dev.wadi.event.Text;
import java.io.IOException;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "dead", description = "Works on dead letters: events that a consumer gave up on.")
final class Dead {
    /** Some or all of one consumer's letters. */
    static final class Chosen {
        @Parameters(index = "0", paramLabel = "CONSUMER")
        String consumer = "";

        @Parameters(index = "1..*", paramLabel = "ID")
        List<String> ids = new ArrayList<>();

        @Option(names = "--all", description = "All of this consumer's dead letters.")
        boolean all;
    }

    @Command(description = "Prints one line of JSON for each dead letter, oldest first.")
    void list(@Mixin AdminOptions admin, @Parameters(arity = "0..1", paramLabel = "CONSUMER") @Nullable String consumer)
            throws IOException, InterruptedException {
        each(admin, consumer, System.out::println);
    }

    @Command(description = "Prints one dead letter with its event.")
    void show(
            @Mixin AdminOptions admin,
            @Parameters(paramLabel = "CONSUMER") String consumer,
            @Parameters(paramLabel = "ID") String id)
            throws IOException, InterruptedException {
        System.out.println(admin.send("GET", path(consumer, id)));
    }

    @Command(description = "Gives dead letters to their consumer again, and to no other.")
    void redrive(@Mixin AdminOptions admin, @Mixin Chosen chosen) throws IOException, InterruptedException {
        for (String id : ids(admin, chosen)) {
            System.out.println(admin.send("POST", path(chosen.consumer, id) + "/redrive"));
        }
    }

    @Command(description = "Deletes dead letters.")
    void drop(@Mixin AdminOptions admin, @Mixin Chosen chosen) throws IOException, InterruptedException {
        for (String id : ids(admin, chosen)) {
            System.out.println(admin.send("DELETE", path(chosen.consumer, id)));
        }
    }

    /** Listed in full first, so that a letter which dies again is not redriven for ever. */
    private static List<String> ids(AdminOptions admin, Chosen chosen) throws IOException, InterruptedException {
        if (chosen.all != chosen.ids.isEmpty()) {
            throw new IllegalArgumentException("Name the dead letters' ids, or else give --all.");
        }
        List<String> ids = new ArrayList<>(chosen.ids);
        if (chosen.all) {
            each(admin, chosen.consumer, letter -> ids.add(letter.path("id").asText()));
        }
        return ids;
    }

    private static void each(AdminOptions admin, @Nullable String consumer, Consumer<JsonNode> action)
            throws IOException, InterruptedException {
        String first = "dead-letters?limit=500" + (consumer == null ? "" : "&consumer=" + Text.percentEncode(consumer));
        for (String path = first; path != null; ) {
            JsonNode page = admin.json("GET", path);
            page.path("letters").forEach(action);
            path = page.hasNonNull("next")
                    ? first + "&after=" + Text.percentEncode(page.get("next").asText())
                    : null;
        }
    }

    private static String path(String consumer, String id) {
        return "dead-letters/" + Text.percentEncode(consumer) + "/" + Text.percentEncode(id);
    }
}
