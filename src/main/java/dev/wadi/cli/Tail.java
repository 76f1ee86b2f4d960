package dev.wadi.cli;

import dev.wadi.event.Attributes;
import dev.wadi.event.Event;
import dev.wadi.event.EventParser;
import dev.wadi.event.Text;
import dev.wadi.subscribe.Notice.Kind;
import dev.wadi.web.Ending;
import dev.wadi.web.EventsEndpoint;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Command;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

@Command(
        name = "tail",
        description = "Prints events as JSON lines, and notices on standard error. Reconnects and resumes by itself.")
final class Tail implements Callable<Integer> {
    private static final Ending OUTPUT_CLOSED = new Ending(Ending.COMPLETE.code(), "", false);

    @Mixin
    GatewayOptions gateway = new GatewayOptions();

    @Option(names = "--type", description = "Only this type. Repeatable; a trailing * matches a prefix.")
    List<String> types = new ArrayList<>();

    @Option(names = "--resource", description = "Only this resource. Repeatable.")
    List<String> resources = new ArrayList<>();

    @Option(names = "--source", description = "Only this source. Repeatable.")
    List<String> sources = new ArrayList<>();

    @Option(names = "--filter", description = "A CESQL expression.")
    @Nullable
    String filter;

    @Option(names = "--from", description = "beginning, end or an offset. Default: end.")
    @Nullable
    String from;

    @Option(names = "--after", description = "Resumes behind this offset.")
    volatile @Nullable String after;

    @Option(names = "--epoch", description = "The epoch of that offset.")
    volatile @Nullable String epoch;

    @Option(names = "--to", description = "Ends at this offset, or at 'now'.")
    @Nullable
    String to;

    private volatile boolean wasConnected;

    @Override
    public Integer call() throws IOException, InterruptedException {
        HttpClient client = GatewayOptions.client();
        for (boolean told = false; ; TimeUnit.SECONDS.sleep(1)) {
            Printer printer = new Printer();
            try {
                client.newWebSocketBuilder()
                        .header("Authorization", gateway.authorization())
                        .buildAsync(uri(), printer)
                        .get();
                told = false;
                Ending ending = printer.ended.get();
                if (ending.code() == Ending.COMPLETE.code()) {
                    return 0;
                }
                if (!ending.reconnect()) {
                    throw new IOException(ending.reason() + " Resume with --after " + after + " --epoch " + epoch);
                }
            } catch (ExecutionException e) {
                if (e.getCause() instanceof WebSocketHandshakeException refused
                        && refused.getResponse().statusCode() < 500) {
                    throw GatewayOptions.refusal(
                            refused.getResponse().statusCode(),
                            refused.getResponse().body());
                }
                if (!wasConnected) {
                    throw gateway.unreachable(e.getCause() == null ? e : e.getCause());
                }
            }
            if (!told) {
                System.err.println("The connection ended. Reconnecting to resume after offset " + after + ".");
                told = true;
            }
        }
    }

    private URI uri() {
        StringJoiner query = new StringJoiner("&", "?", "").add("client=tail");
        types.forEach(type -> add(query, "type", type));
        resources.forEach(resource -> add(query, "resource", resource));
        sources.forEach(source -> add(query, "source", source));
        add(query, "filter", filter);
        add(query, "from", from);
        add(query, "after", after);
        add(query, "epoch", epoch);
        add(query, "to", to);
        return URI.create(gateway.uri(EventsEndpoint.PATH + query).toString().replaceFirst("(?i)^http", "ws"));
    }

    private static void add(StringJoiner query, String name, @Nullable String value) {
        if (value != null) {
            query.add(name + "=" + Text.percentEncode(value));
        }
    }

    private final class Printer implements WebSocket.Listener {
        private final CompletableFuture<Ending> ended = new CompletableFuture<>();
        private final StringBuilder message = new StringBuilder();

        @Override
        public @Nullable CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean last) {
            message.append(part);
            if (last) {
                print(message.append('\n').toString().getBytes(StandardCharsets.UTF_8));
                message.setLength(0);
            }
            socket.request(1);
            return null;
        }

        private void print(byte[] line) {
            Event event = EventParser.ACCEPTED.structured(line);
            Kind notice = List.of(Kind.values()).stream()
                    .filter(kind -> kind.type().equals(event.type()))
                    .findAny()
                    .orElse(null);
            if (notice == null) {
                System.out.write(line, 0, line.length);
                if (System.out.checkError()) {
                    ended.complete(OUTPUT_CLOSED);
                }
            } else if (notice != Kind.CHECKPOINT) {
                System.err.println(event.type() + " "
                        + (event.data() == null ? "" : event.data().toBody(null)));
            }
            if (event.get(Attributes.OFFSET) != null) {
                after = event.get(Attributes.OFFSET);
                epoch = event.get(Attributes.EPOCH);
            }
            wasConnected = true;
        }

        @Override
        public @Nullable CompletionStage<?> onClose(WebSocket socket, int code, String reason) {
            boolean expired = code == Ending.EXPIRED.code();
            ended.complete(
                    new Ending(code, reason, expired ? gateway.signsOwnTokens() : code != Ending.COMPLETE.code()));
            return null;
        }

        @Override
        public void onError(WebSocket socket, Throwable error) {
            ended.completeExceptionally(error);
        }
    }
}
