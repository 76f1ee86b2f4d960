package dev.wadi.cli;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.wadi.event.Json;
import dev.wadi.event.MediaType;
import dev.wadi.event.Text;
import java.io.FileInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.UUID;
import java.util.concurrent.Callable;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;
import picocli.CommandLine.Parameters;

@Command(name = "publish", description = "Publishes one event (--type), or JSON lines from a file or standard input.")
final class Publish implements Callable<Integer> {
    @Mixin
    GatewayOptions gateway = new GatewayOptions();

    @Parameters(arity = "0..1", paramLabel = "FILE", description = "One event a line. Default: standard input.")
    @Nullable
    Path file;

    @Option(names = "--type", description = "The event's type.")
    @Nullable
    String type;

    @Option(names = "--source", description = "Default: /wadi/cli.")
    @Nullable
    String source;

    @Option(names = "--resource", description = "Its resourceid.")
    @Nullable
    String resource;

    @Option(names = "--id", description = "Default: a new one. A repeat of an id is a duplicate.")
    @Nullable
    String id;

    @Option(names = "--data", description = "Its data, as JSON.")
    @Nullable
    String data;

    @SuppressWarnings("SystemConsoleNull") // At worst a hint too many, on standard error.
    @Override
    public Integer call() throws IOException, InterruptedException {
        if (type != null && file == null) {
            publishOne(type);
        } else if (Stream.of(type, source, resource, id, data).anyMatch(Objects::nonNull)) {
            throw new IllegalArgumentException("Give one event with --type, or else a FILE of events, whose lines"
                    + " hold their own type, source, resource, id and data.");
        } else if (file != null && !file.toString().equals("-")) {
            long total = Files.isRegularFile(file) ? check(file) : 0;
            publishAll(new FileInputStream(file.toFile()), total);
        } else {
            if (System.console() != null) {
                System.err.println("Reading events from standard input, one a line. Ctrl-D ends it.");
            }
            publishAll(System.in, 0);
        }
        return 0;
    }

    /** Reads a file through and counts it, so that one with a malformed line is not half published. */
    private static long check(Path events) throws IOException {
        long count = 0;
        try (EventFile lines = new EventFile(new FileInputStream(events.toFile()))) {
            while (lines.next() != null) {
                count++;
            }
        } catch (Failure e) {
            throw e.withMessage(e.getMessage() + " Nothing was published.");
        }
        return count;
    }

    private void publishAll(InputStream input, long total) throws IOException, InterruptedException {
        String summary;
        try (EventFile lines = new EventFile(input);
                Progress progress = new Progress("Published", total)) {
            summary = Json.MAPPER.writeValueAsString(new Upload(gateway, progress).publish(lines));
        }
        System.out.println(summary);
    }

    /** Binary mode, so that the data goes as it was typed and the gateway judges it. */
    private void publishOne(String eventType) throws IOException, InterruptedException {
        List<String> headers = new ArrayList<>(List.of("Content-Type", MediaType.JSON, "ce-specversion", "1.0"));
        headers.addAll(List.of("ce-time", Instant.now().toString()));
        headers.addAll(attribute("type", eventType));
        headers.addAll(attribute("id", id == null ? UUID.randomUUID().toString() : id));
        headers.addAll(attribute("source", source == null ? "/wadi/cli" : source));
        if (resource != null) {
            headers.addAll(attribute("resourceid", resource));
        }
        HttpResponse<String> answer =
                gateway.publish((data == null ? "" : data).getBytes(UTF_8), headers.toArray(String[]::new));
        if (answer.statusCode() / 100 != 2) {
            throw Failure.refusal(answer.statusCode(), answer.body());
        }
        System.out.println(answer.body());
    }

    private static List<String> attribute(String name, String value) {
        return List.of("ce-" + name, Text.percentEncode(value));
    }
}
