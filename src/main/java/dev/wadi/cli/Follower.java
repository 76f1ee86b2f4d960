package dev.wadi.cli;

import dev.wadi.event.Attributes;
import dev.wadi.event.Event;
import dev.wadi.event.EventParser;
import dev.wadi.event.Text;
import dev.wadi.subscribe.Notice.Kind;
import dev.wadi.web.Ending;
import dev.wadi.web.EventsEndpoint;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URI;
import java.net.http.WebSocket;
import java.net.http.WebSocketHandshakeException;
import java.nio.charset.StandardCharsets;
import java.util.ArrayList;
import java.util.List;
import java.util.StringJoiner;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import picocli.CommandLine.Mixin;
import picocli.CommandLine.Option;

/** A subscription over a WebSocket that reconnects and resumes by itself, with the options that select its events. */
final class Follower {
    interface Reader {
        /** Takes an event and its line break. False ends the subscription. */
        boolean event(byte[] line) throws IOException;

        void notice(Kind kind, Event notice);
    }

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

    @Option(names = "--after", description = "Resumes behind this offset.")
    volatile @Nullable String after;

    @Option(names = "--epoch", description = "The epoch of that offset.")
    volatile @Nullable String epoch;

    private volatile boolean wasConnected;

    static void tell(Event notice) {
        System.err.println(notice.type() + " "
                + (notice.data() == null ? "" : notice.data().toBody(null)));
    }

    /** @param reconnects how many in a row may fail, a second apart */
    void follow(@Nullable String from, @Nullable String to, int reconnects, Reader reader)
            throws IOException, InterruptedException {
        for (int failed = 0; ; TimeUnit.SECONDS.sleep(1)) {
            Connection connection = new Connection(reader);
            try {
                gateway.client()
                        .newWebSocketBuilder()
                        .header("Authorization", gateway.authorization())
                        .buildAsync(uri(from, to), connection)
                        .get();
                failed = 0;
                Ending ending = connection.ended.get();
                if (ending.code() == Ending.COMPLETE.code()) {
                    return;
                }
                if (!ending.reconnect()) {
                    String resume = after == null ? "" : " Resume with --after " + after + " --epoch " + epoch;
                    throw new Failure(Failure.codeOf(ending.code() - 4000), ending.reason() + resume);
                }
            } catch (ExecutionException e) {
                giveUpIfFinal(e.getCause() == null ? e : e.getCause(), !wasConnected || failed >= reconnects);
            }
            if (failed++ == 0) {
                System.err.println("The connection ended. Reconnecting to resume after offset " + after + ".");
            }
        }
    }

    private void giveUpIfFinal(Throwable cause, boolean lastAttempt) throws IOException {
        if (cause instanceof UncheckedIOException unwritable) {
            throw unwritable.getCause();
        }
        if (cause instanceof WebSocketHandshakeException refused) {
            Failure refusal = Failure.refusal(
                    refused.getResponse().statusCode(), refused.getResponse().body());
            if (lastAttempt || Failure.exitCode(refusal) != Failure.UNAVAILABLE) {
                throw refusal;
            }
        } else if (lastAttempt) {
            throw Failure.unreachable(gateway.uri(""), cause);
        }
    }

    private URI uri(@Nullable String from, @Nullable String to) {
        StringJoiner query = new StringJoiner("&", "?", "").add("client=cli");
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

    private final class Connection implements WebSocket.Listener {
        private final CompletableFuture<Ending> ended = new CompletableFuture<>();
        private final StringBuilder message = new StringBuilder();
        private final Reader reader;

        Connection(Reader reader) {
            this.reader = reader;
        }

        @Override
        public @Nullable CompletionStage<?> onText(WebSocket socket, CharSequence part, boolean last) {
            message.append(part);
            if (last) {
                take(message.append('\n').toString().getBytes(StandardCharsets.UTF_8));
                message.setLength(0);
            }
            socket.request(1);
            return null;
        }

        private void take(byte[] line) {
            Event event = EventParser.ACCEPTED.structured(line);
            Kind notice = List.of(Kind.values()).stream()
                    .filter(kind -> kind.type().equals(event.type()))
                    .findAny()
                    .orElse(null);
            try {
                if (notice != null) {
                    reader.notice(notice, event);
                } else if (!reader.event(line)) {
                    ended.complete(Ending.COMPLETE);
                }
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
            if (event.get(Attributes.OFFSET) != null) {
                after = event.get(Attributes.OFFSET);
                epoch = event.get(Attributes.EPOCH);
            }
            wasConnected = true;
        }

        @Override
        public @Nullable CompletionStage<?> onClose(WebSocket socket, int code, String reason) {
            // Codes from 4000 on are an HTTP status. Of those, a new token or a new connection mends only these.
            boolean again = code == Ending.EXPIRED.code()
                    ? gateway.signsOwnTokens()
                    : code < 4000 || code >= 4500 || code == Ending.STALLED.code() || code == 4429;
            ended.complete(new Ending(code, reason, again));
            return null;
        }

        @Override
        public void onError(WebSocket socket, Throwable error) {
            ended.completeExceptionally(error);
        }
    }
}
