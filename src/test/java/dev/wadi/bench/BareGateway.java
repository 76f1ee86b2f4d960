package dev.wadi.bench;

import static dev.wadi.testing.Programs.eventually;

import dev.wadi.testing.Programs;
import io.nats.client.Connection;
import io.nats.client.Message;
import io.nats.client.Nats;
import io.nats.client.PullRequestOptions;
import io.nats.client.api.AckPolicy;
import io.nats.client.api.ConsumerConfiguration;
import io.vertx.core.AbstractVerticle;
import io.vertx.core.DeploymentOptions;
import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import io.vertx.core.http.HttpServerOptions;
import io.vertx.core.http.HttpServerRequest;
import io.vertx.core.impl.ContextInternal;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;

/**
 * What single publishes would cost if Wadi's own work and Camel's were free. In a JVM of its own, Vert.x hands each body
 * to jnats and answers on the stream's reply, and a consumer acks each event. Nothing is parsed, checked or counted.
 */
final class BareGateway implements AutoCloseable {
    static final String NAME = "Bare gateway";

    private final Process process;
    private final Server server;

    BareGateway(Rig rig, Setup setup) {
        int port = Programs.freePort();
        BenchStream stream = rig.newStream("empty");
        process = Programs.start(new ProcessBuilder(
                        Programs.JAVA,
                        "-Xmx512m",
                        "-XX:+UseParallelGC",
                        "-XX:+UseCompactObjectHeaders",
                        "--enable-native-access=ALL-UNNAMED",
                        "-Dio.netty.leakDetection.level=disabled",
                        "-Dvertx.disableContextTimings=true",
                        "-Dlogback.configurationFile=dev/wadi/logback.xml",
                        "-cp",
                        System.getProperty("java.class.path"),
                        Program.class.getName(),
                        Integer.toString(port),
                        rig.natsUrls(),
                        stream.environment(),
                        Integer.toString(setup.resources()))
                .inheritIO());
        eventually().until(() -> Programs.isListening(port));
        server = new Server(port, new Meter(List.of(process.pid()), rig.natsPids()), stream);
    }

    Server server() {
        return server;
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
        server.stream().delete();
    }

    /** Takes the port, the NATS servers, the environment and the number of subjects. */
    public static final class Program {
        private static final int BURST = 2048;
        private static final Duration BURST_PERIOD = Duration.ofMillis(8);

        private final Map<String, Runnable> answers = new ConcurrentHashMap<>();
        private final AtomicInteger count = new AtomicInteger();
        private final Connection nats;
        private final String stream;
        private final String inbox;
        private final List<String> subjects;

        private Program(Connection nats, String environment, int resources) {
            this.nats = nats;
            stream = new BenchStream(null, environment).name();
            inbox = nats.createInbox() + ".";
            subjects = IntStream.range(0, resources)
                    .mapToObj(i -> "events.%s.t000.reading.r%04d".formatted(environment, i))
                    .toList();
            nats.createDispatcher(reply -> answers.remove(reply.getSubject()).run())
                    .subscribe(inbox + "*");
        }

        public static void main(String[] args) throws Exception {
            Program program = new Program(Nats.connect(args[1]), args[2], Integer.parseInt(args[3]));
            program.listen(Integer.parseInt(args[0]));
            program.read(Nats.connect(args[1]));
        }

        private void listen(int port) {
            HttpServerOptions options = new HttpServerOptions()
                    .setHttp2ClearTextEnabled(false)
                    .setPerFrameWebSocketCompressionSupported(false)
                    .setPerMessageWebSocketCompressionSupported(false);
            class Listener extends AbstractVerticle {
                @Override
                public void start() {
                    Executor loop = ((ContextInternal) context).nettyEventLoop();
                    vertx.createHttpServer(options)
                            // Once the loop has read all that is ready, so that many events leave in one write.
                            .requestHandler(request ->
                                    request.bodyHandler(body -> loop.execute(() -> store(request, body, loop))))
                            .listen(port, "127.0.0.1");
                }
            }
            int loops = Runtime.getRuntime().availableProcessors();
            Vertx.vertx().deployVerticle(Listener::new, new DeploymentOptions().setInstances(loops));
        }

        private void store(HttpServerRequest request, Buffer body, Executor loop) {
            int number = count.incrementAndGet();
            String replyTo = inbox + number;
            answers.put(
                    replyTo,
                    () -> loop.execute(
                            () -> request.response().setStatusCode(201).end("{}")));
            nats.publish(
                    subjects.get(number % subjects.size()),
                    replyTo,
                    BareWriter.headers(number, stream),
                    body.getBytes());
        }

        /** In bursts, as Wadi reads. */
        private void read(Connection reading) throws Exception {
            ConsumerConfiguration consumer = ConsumerConfiguration.builder()
                    .durable("reader")
                    .ackPolicy(AckPolicy.Explicit)
                    .maxAckPending(4 * BURST)
                    .numReplicas(1)
                    .memStorage(true)
                    .build();
            reading.jetStreamManagement().addOrUpdateConsumer(stream, consumer);
            byte[] pull =
                    PullRequestOptions.noWait(BURST).expiresIn(1000).build().serialize();
            var feed = reading.subscribe(reading.createInbox());
            List<Message> burst = new ArrayList<>();
            while (true) {
                long next = System.nanoTime() + BURST_PERIOD.toNanos();
                reading.publish("$JS.API.CONSUMER.MSG.NEXT." + stream + ".reader", feed.getSubject(), pull);
                while (burst.size() < BURST) {
                    Message message = feed.nextMessage(0);
                    if (message.isStatusMessage()) {
                        break;
                    }
                    burst.add(message);
                }
                burst.forEach(Message::ack);
                if (burst.size() < BURST) {
                    LockSupport.parkNanos(next - System.nanoTime());
                }
                burst.clear();
            }
        }
    }
}
