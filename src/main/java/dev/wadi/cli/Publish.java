package dev.wadi.cli;

import dev.wadi.event.MediaType;
import dev.wadi.event.Text;
import java.io.IOException;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.UUID;
import java.util.concurrent.Callable;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "publish",
        description =
                "Publishes one event and prints the answer. Without --type, reads events as JSON from standard input.")
final class Publish implements Callable<Integer> {
    @Mixin
    GatewayOptions gateway = new GatewayOptions();

    @Option(names = "--type", description = "The event's type.")
    @Nullable
    String type;

    @Option(names = "--source", description = "Default: /wadi/cli.")
    String source = "/wadi/cli";

    @Option(names = "--resource", description = "Its resourceid.")
    @Nullable
    String resource;

    @Option(names = "--id", description = "Default: a new one. A repeat of an id is a duplicate.")
    String id = UUID.randomUUID().toString();

    @Option(names = "--data", description = "Its data, as JSON.")
    @Nullable
    String data;

    @Override
    public Integer call() throws IOException, InterruptedException {
        HttpRequest.Builder request = HttpRequest.newBuilder(gateway.uri("/api/eventing/event"))
                .timeout(Duration.ofSeconds(30))
                .header("Authorization", gateway.authorization())
                .header("Content-Type", MediaType.JSON);
        if (type != null) {
            binary(request, type);
        } else if (data != null || resource != null) {
            throw new IllegalArgumentException("Give the event's --type, or pipe events to standard input.");
        } else {
            if (System.in.available() == 0) {
                System.err.println("No --type was given, so events are read from standard input.");
            }
            request.POST(HttpRequest.BodyPublishers.ofByteArray(System.in.readAllBytes()));
        }
        HttpResponse<String> answer;
        try {
            answer = GatewayOptions.client().send(request.build(), HttpResponse.BodyHandlers.ofString());
        } catch (IOException e) {
            throw gateway.unreachable(e);
        }
        if (answer.statusCode() / 100 != 2) {
            throw GatewayOptions.refusal(answer.statusCode(), answer.body());
        }
        System.out.println(answer.body());
        return 0;
    }

    /** Binary mode, so that the data goes as it was typed and the gateway judges it. */
    private void binary(HttpRequest.Builder request, String eventType) {
        request.header("ce-specversion", "1.0")
                .header("ce-id", Text.percentEncode(id))
                .header("ce-type", Text.percentEncode(eventType))
                .header("ce-source", Text.percentEncode(source))
                .header("ce-time", Instant.now().toString())
                .POST(HttpRequest.BodyPublishers.ofString(data == null ? "" : data));
        if (resource != null) {
            request.header("ce-resourceid", Text.percentEncode(resource));
        }
    }
}
