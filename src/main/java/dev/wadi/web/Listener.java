package dev.wadi.web;

import dev.wadi.event.Rejection;
import io.netty.handler.codec.TooLongFrameException;
import io.vertx.core.AbstractVerticle;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Promise;
import io.vertx.core.Vertx;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.net.KeyCertOptions;
import io.vertx.ext.web.Router;
import java.io.IOException;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;
import org.slf4j.Logger;
import org.slf4j.LoggerFactory;

/** One port, served by several event loops. HTTP/1.1 only, so that a subscriber has its socket to itself. */
public record Listener(String host, int port, @Nullable KeyCertOptions tls, int loops) {
    private static final Logger LOG = LoggerFactory.getLogger(Listener.class);
    private static final int MAX_HEAD_BYTES = 64 << 10;
    private static final int MAX_INBOUND_MESSAGE_BYTES = 64 << 10;

    /** Longer than the minute for which proxies keep a connection. Subscribers get a heartbeat well within it. */
    private static final int IDLE_SECONDS = 75;

    /** Returns the port that it got. */
    public int listen(Vertx vertx, Router router, Problems problems, Lobby.Rules rules)
            throws IOException, InterruptedException {
        HttpServerOptions options = new HttpServerOptions()
                .setHost(host)
                // To Vert.x, servers with the same negative port share a free one.
                .setPort(port == 0 ? -1 - (System.identityHashCode(router) & 0xFFFFFF) : port)
                .setAcceptBacklog(8192)
                .setIdleTimeout(IDLE_SECONDS)
                .setHttp2ClearTextEnabled(false)
                .setMaxInitialLineLength(MAX_HEAD_BYTES)
                .setMaxHeaderSize(MAX_HEAD_BYTES)
                .setMaxChunkSize(64 << 10)
                .setMaxWebSocketFrameSize(MAX_INBOUND_MESSAGE_BYTES)
                .setMaxWebSocketMessageSize(MAX_INBOUND_MESSAGE_BYTES)
                .setPerFrameWebSocketCompressionSupported(false)
                .setPerMessageWebSocketCompressionSupported(false)
                .setWebSocketSubProtocols(List.of("cloudevents.json"));
        if (tls != null) {
            options.setSsl(true).setKeyCertOptions(tls);
        }
        AtomicInteger bound = new AtomicInteger();
        AtomicInteger sockets = new AtomicInteger();
        class Server extends AbstractVerticle {
            @Override
            public void start(Promise<Void> started) {
                Lobby lobby = new Lobby(rules, sockets, loops, problems);
                getVertx().setPeriodic(Lobby.SWEEP.toMillis(), timer -> lobby.sweep());
                getVertx()
                        .createHttpServer(options)
                        .connectionHandler(connection -> Door.install(Requests.channel(connection), lobby))
                        .requestHandler(request -> {
                            Door.of(request).serve(request);
                            router.handle(request);
                        })
                        .invalidRequestHandler(request -> refuse(request, problems))
                        .exceptionHandler(e -> LOG.debug("A connection failed: {}", e.toString()))
                        .listen()
                        .onSuccess(server -> bound.set(server.actualPort()))
                        .<Void>mapEmpty()
                        .onComplete(started);
            }
        }
        try {
            vertx.deployVerticle(Server::new, new DeploymentOptions().setInstances(loops))
                    .toCompletionStage()
                    .toCompletableFuture()
                    .get();
            return bound.get();
        } catch (ExecutionException e) {
            throw new IOException("Cannot listen on " + host + ":" + port + ": " + e.getMessage(), e);
        }
    }

    private static void refuse(HttpServerRequest request, Problems problems) {
        problems.send(
                request.response().putHeader("Connection", "close"),
                request.decoderResult().cause() instanceof TooLongFrameException
                        ? new Rejection(
                                Rejection.Reason.TOO_LARGE, "The URL or the headers pass " + MAX_HEAD_BYTES + " bytes.")
                        : new Rejection(Rejection.Reason.INVALID, "The request is not valid HTTP/1.1."));
        request.connection().close();
    }
}
