package dev.wadi.web.websocket;

import dev.wadi.auth.Caller;
import dev.wadi.event.Json;
import dev.wadi.event.Rejection;
import dev.wadi.subscribe.Batch;
import dev.wadi.subscribe.Notice;
import dev.wadi.subscribe.Rendered;
import dev.wadi.subscribe.Request;
import dev.wadi.subscribe.Sink;
import dev.wadi.web.Ending;
import dev.wadi.web.EventsEndpoint;
import dev.wadi.web.Gate;
import dev.wadi.web.Requests;
import dev.wadi.web.Session;
import dev.wadi.web.Sessions;
import dev.wadi.web.Socket;
import dev.wadi.web.Wire;
import io.netty.buffer.ByteBuf;
import io.netty.channel.EventLoop;
import io.vertx.core.http.HttpServerRequest;
import java.io.IOException;
import java.util.List;

/** One subscription on a WebSocket, one event in each text message. The client sends nothing but new tokens. */
public final class WebSocketProtocol implements EventsEndpoint.Protocol {
    private static final Wire.Framing MESSAGES = WebSocketProtocol::frame;

    private final Sessions sessions;
    private final Gate gate;

    public WebSocketProtocol(Sessions sessions, Gate gate) {
        this.sessions = sessions;
        this.gate = gate;
    }

    @Override
    public boolean accepts(HttpServerRequest http) {
        return Requests.isWebSocket(http);
    }

    @Override
    public void open(HttpServerRequest http, Caller caller, Request request) {
        EventLoop loop = Requests.loop(http);
        Socket.accept(http, socket -> {
            Session session = sessions.open(http, caller, socket.wire().outbox(), socket::close);
            socket.attach(session);
            socket.webSocket().textMessageHandler(message -> refresh(loop, session, message));
            socket.webSocket().binaryMessageHandler(message -> refresh(loop, session, message.toString()));
            session.subscribe(request, new SocketSink(socket, session));
        });
    }

    private void refresh(EventLoop loop, Session session, String message) {
        String token;
        try {
            token = Json.MAPPER.readTree(message).path("token").textValue();
        } catch (IOException e) {
            token = null;
        }
        if (token == null) {
            session.end(
                    Ending.of(Rejection.invalid("token", "The only message to send is {\"token\":\"<new token>\"}.")));
        } else {
            Requests.then(loop, gate.authenticate(token), session::refresh, failure -> session.end(Ending.of(failure)));
        }
    }

    private static ByteBuf frame(List<Rendered> events) {
        int size = 0;
        for (Rendered event : events) {
            size += event.json().length + Socket.MAX_HEADER_BYTES;
        }
        ByteBuf frames = Wire.buffer(size);
        for (Rendered event : events) {
            Socket.textHeader(frames, event.json().length).writeBytes(event.json());
        }
        return frames;
    }

    private record SocketSink(Socket socket, Session session) implements Sink {
        @Override
        public void events(Batch batch) {
            socket.wire().write(batch, MESSAGES);
        }

        @Override
        public void notice(Notice notice) {
            socket.send(notice.toJson(null));
            if (notice.kind() == Notice.Kind.END) {
                session.end(Ending.COMPLETE);
            }
        }

        @Override
        public long backlog() {
            return socket.wire().backlog();
        }

        @Override
        public void stalled() {
            session.end(Ending.STALLED);
        }
    }
}
