package dev.wadi.camel.http;

import static dev.wadi.testing.Programs.eventually;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.FutureTask;
import org.apache.camel.CamelContext;
import org.apache.camel.ProducerTemplate;
import org.apache.camel.builder.RouteBuilder;
import org.apache.camel.impl.DefaultCamelContext;
import org.junit.jupiter.api.Test;

class LoopSafeDirectTest {
    private static void answerWith(CamelContext camel, String answer) throws Exception {
        RouteBuilder.addRoutes(
                camel,
                routes -> routes.from("direct:called").id("called").setBody().constant(answer));
    }

    @Test
    void everyCallerOfARouteThatIsBeingReplacedReachesTheNewOne() throws Exception {
        try (CamelContext camel = new DefaultCamelContext()) {
            camel.addComponent("direct", new LoopSafeDirect());
            answerWith(camel, "old");
            RouteBuilder.addRoutes(camel, routes -> routes.from("direct:caller").to("direct:called"));
            camel.start();
            ProducerTemplate template = camel.createProducerTemplate();
            assertThat(template.requestBody("direct:caller", "")).isEqualTo("old");

            camel.getRouteController().stopRoute("called");
            camel.removeRoute("called");
            List<FutureTask<Object>> calls = new ArrayList<>();
            for (int i = 0; i < 2; i++) {
                FutureTask<Object> call = new FutureTask<>(() -> template.requestBody("direct:caller", ""));
                Thread thread = new Thread(call);
                thread.start();
                eventually().until(() -> call.isDone() || thread.getState() == Thread.State.TIMED_WAITING);
                calls.add(call);
            }
            answerWith(camel, "new");
            for (FutureTask<Object> call : calls) {
                assertThat(call.get()).isEqualTo("new");
            }
        }
    }
}
