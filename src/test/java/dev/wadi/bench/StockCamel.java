package dev.wadi.bench;

import static dev.wadi.testing.Programs.eventually;

import ch.qos.logback.classic.Level;
import ch.qos.logback.classic.Logger;
import dev.wadi.testing.Api;
import dev.wadi.testing.Programs;
import java.io.File;
import java.nio.file.Path;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.apache.camel.CamelContext;
import org.apache.camel.Exchange;
import org.apache.camel.ExchangePattern;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.component.platform.http.vertx.VertxPlatformHttpServer;
import org.apache.camel.component.platform.http.vertx.VertxPlatformHttpServerConfiguration;
import org.apache.camel.impl.DefaultCamelContext;
import org.slf4j.LoggerFactory;

/**
 * A gateway made of Camel's own components, in a JVM of its own with twice Wadi's heap. It stamps each event, stores it
 * with an id before it answers, and reads it back. It has no tokens, no metrics and one subject.
 */
final class StockCamel implements AutoCloseable {
    static final String NAME = "Stock Camel";
    static final String PATH = "/publish";

    private final int port = Programs.freePort();
    private final BenchStream stream;
    private final Process process;

    StockCamel(String natsUrls, BenchStream stream) {
        this.stream = stream;
        // Without Wadi's classes, whose service files would replace Camel's components.
        String classPath = Stream.of(System.getProperty("java.class.path").split(File.pathSeparator, -1))
                .filter(entry -> !Path.of(entry).endsWith("classes"))
                .collect(Collectors.joining(File.pathSeparator));
        process = Programs.start(new ProcessBuilder(
                        Programs.JAVA,
                        "-Xms1g",
                        "-Xmx1g",
                        "-XX:+UseParallelGC",
                        "-cp",
                        classPath,
                        Pipeline.class.getName(),
                        Integer.toString(port),
                        natsUrls.replace("nats://", ""),
                        stream.name(),
                        "events." + stream.environment() + ".t000.reading.r0000")
                .inheritIO());
        // The port opens before the route is there to refuse a GET.
        Api api = new Api("http://127.0.0.1:" + port, null);
        eventually().ignoreExceptions().until(() -> api.get(PATH).status() == 405);
    }

    long pid() {
        return process.pid();
    }

    Server server(List<Long> natsPids) {
        return new Server(port, new Meter(List.of(pid()), natsPids), stream);
    }

    @Override
    public void close() {
        process.destroyForcibly().onExit().join();
    }

    /** Takes the port, the NATS servers, the stream and the subject. */
    public static final class Pipeline {
        private Pipeline() {}

        public static void main(String[] args) throws Exception {
            ((Logger) LoggerFactory.getLogger(Logger.ROOT_LOGGER_NAME)).setLevel(Level.ERROR);
            VertxPlatformHttpServerConfiguration http = new VertxPlatformHttpServerConfiguration();
            http.setBindHost("127.0.0.1");
            http.setBindPort(Integer.parseInt(args[0]));
            String nats =
                    "nats:%s?servers=%s&jetstreamEnabled=true&jetstreamName=%s".formatted(args[3], args[1], args[2]);
            CamelContext camel = new DefaultCamelContext();
            camel.addService(new VertxPlatformHttpServer(http));
            RouteBuilder.addRoutes(camel, routes -> {
                routes.from(nats + "&durableName=reader&pullSubscription=false&replyToDisabled=true")
                        .convertBodyTo(String.class);
                routes.from("platform-http:" + PATH + "?httpMethodRestrict=POST")
                        .setExchangePattern(ExchangePattern.InOnly)
                        .unmarshal()
                        .json(Map.class)
                        .process(Pipeline::stamp)
                        .marshal()
                        .json()
                        .to(nats + "&jetstreamAsync=false")
                        .removeHeaders("*")
                        .setBody(routes.constant("{}"));
            });
            camel.start();
            Thread.currentThread().join();
        }

        @SuppressWarnings("unchecked") // Jackson reads a JSON object into such a map.
        private static void stamp(Exchange exchange) {
            Map<String, Object> event = exchange.getMessage().getBody(Map.class);
            event.put("customerid", "t000");
            exchange.getMessage().removeHeaders("*");
            exchange.getMessage().setHeader("Nats-Msg-Id", event.get("id"));
        }
    }
}
