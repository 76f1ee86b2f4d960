package dev.wadi.camel.http;

import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import dev.wadi.testing.Api;
import dev.wadi.testing.Node;
import dev.wadi.testing.Programs;
import dev.wadi.testing.RouteFolder;
import io.vertx.core.Vertx;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.apache.camel.Exchange;
import org.apache.camel.Processor;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.component.direct.DirectConsumerNotAvailableException;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** However a step gets into the publish flow, it runs on an event loop only if it is known not to block. */
public class EventLoopTest {
    private static final Set<String> THREADS = ConcurrentHashMap.newKeySet();
    private static final String SPY = "steps: [ process: { ref: spy } ]";
    private static final RouteFolder FOLDER = new RouteFolder();
    private static final String PUBLISH = FOLDER.read("publish.yaml");
    private static final Node NODE = FOLDER.start();

    static {
        NODE.gateway().camel().getRegistry().bind("spy", new Spy());
        NODE.gateway().camel().getRegistry().bind("harmless", new Harmless());
    }

    static class Spy implements Processor {
        @Override
        public void process(Exchange exchange) {
            THREADS.add(Thread.currentThread().getName());
        }
    }

    static final class Harmless extends Spy implements NonBlocking {}

    @AfterAll
    static void stop() {
        NODE.close();
    }

    static Stream<String> constructs() {
        return Stream.of(
                "- onException: { exception: [ java.lang.Exception ], " + SPY + " }\n" + PUBLISH,
                "- onCompletion: { " + SPY + " }\n" + PUBLISH,
                "- intercept: { " + SPY + " }\n" + PUBLISH,
                "- interceptFrom: { " + SPY + " }\n" + PUBLISH,
                "- errorHandler: { defaultErrorHandler: { onExceptionOccurredRef: spy } }\n" + PUBLISH,
                "- routeConfiguration: { intercept: [ intercept: { " + SPY + " } ] }\n" + PUBLISH,
                "- routeConfiguration: { errorHandler: { defaultErrorHandler: { onExceptionOccurredRef: spy } } }\n"
                        + PUBLISH,
                PUBLISH.replace(
                        "    id: publish\n",
                        "    id: publish\n    errorHandler: { deadLetterChannel: { deadLetterUri: 'bean:spy' } }\n"),
                PUBLISH.replace("simple: ${body}", "simple: ${body}\n            onPrepare: spy"));
    }

    @SuppressWarnings("ReferenceEquality") // A reload makes a new list, which may equal the old.
    private static void publishThrough(String routes) {
        var states = NODE.gateway().routeFiles();
        FOLDER.write("publish.yaml", routes);
        eventually().until(() -> NODE.gateway().routeFiles() != states);
        assertThat(NODE.gateway().routeFiles()).allMatch(state -> state.error() == null);
        THREADS.clear();
        for (String body : List.of(Api.event("t", "r"), "not an event")) {
            NODE.as("t").publish(body);
        }
        assertThat(THREADS).isNotEmpty();
    }

    @ParameterizedTest(name = "{index}")
    @MethodSource("constructs")
    void aConstructMovesTheFlowToWorkers(String routes) {
        publishThrough(routes);
        assertThat(THREADS).noneMatch(name -> name.contains("eventloop"));
    }

    @Test
    void anEventLoopDoesNotWaitForARouteThatIsAbsent() throws Exception {
        Vertx vertx = Vertx.vertx();
        try (ProducerTemplate template = NODE.gateway().camel().createProducerTemplate()) {
            CompletableFuture<Exchange> sent = new CompletableFuture<>();
            vertx.runOnContext(loop -> sent.complete(template.send("direct:absent?timeout=3600000", exchange -> {})));
            assertThat(sent.get(Programs.PATIENCE.toSeconds(), TimeUnit.SECONDS).getException())
                    .isInstanceOf(DirectConsumerNotAvailableException.class);
        } finally {
            vertx.close();
        }
    }

    @Test
    void theFlowReturnsToTheEventLoopsWhenTheStepIsGone() {
        publishThrough(PUBLISH + "        - process: { ref: spy }\n");
        publishThrough(PUBLISH + "        - process: { ref: harmless }\n");
        assertThat(THREADS).allMatch(name -> name.contains("eventloop"));
    }
}
