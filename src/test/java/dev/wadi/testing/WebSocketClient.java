package dev.wadi.testing;

import java.net.URI;
import java.net.http.WebSocket;
import java.nio.ByteBuffer;
import java.util.concurrent.CompletionStage;
import java.util.function.Consumer;

/** A subscriber on the JDK's WebSocket client. A refused upgrade throws, caused by a WebSocketHandshakeException. */
public final class WebSocketClient extends Subscriber implements WebSocket.Listener {
    private final StringBuilder message = new StringBuilder();
    private final Consumer<String> listener;
    private final WebSocket socket;
    private volatile boolean paused;

    public WebSocketClient(Api api, String query, String... headers) {
        this(api, Api.EVENTS + "?" + query, null, headers);
    }

    /** To any path. With a listener, messages go there instead of to this subscriber. */
    public WebSocketClient(Api api, String path, Consumer<String> listener, String[] headers) {
        this.listener = listener == null ? this::receive : listener;
        WebSocket.Builder builder = Api.HTTP.newWebSocketBuilder().subprotocols("cloudevents.json");
        if (api.token() != null) {
            builder.header("Authorization", "Bearer " + api.token());
        }
        for (int i = 0; i < headers.length; i += 2) {
            builder.header(headers[i], headers[i + 1]);
        }
        socket = builder.buildAsync(URI.create(api.url().replaceFirst("^http", "ws") + path), this)
                .join();
    }

    public String subprotocol() {
        return socket.getSubprotocol();
    }

    public void send(String text) {
        socket.sendText(text, true).join();
    }

    public void send(byte[] binary) {
        socket.sendBinary(ByteBuffer.wrap(binary), true).join();
    }

    @Override
    public CompletionStage<?> onText(WebSocket from, CharSequence part, boolean last) {
        message.append(part);
        if (last) {
            listener.accept(message.toString());
            message.setLength(0);
        }
        if (!paused) {
            from.request(1);
        }
        return null;
    }

    @Override
    public CompletionStage<?> onClose(WebSocket from, int code, String reason) {
        closed.complete(code);
        return null;
    }

    @Override
    public void onError(WebSocket from, Throwable error) {
        closed.complete(1006);
    }

    @Override
    public void pause() {
        paused = true;
    }

    @Override
    public void resume() {
        paused = false;
        socket.request(1);
    }

    @Override
    public void close() {
        socket.abort();
    }
}
