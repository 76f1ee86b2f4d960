package dev.wadi.camel.http;

import io.vertx.core.Context;
import org.apache.camel.component.direct.DirectComponent;
import org.apache.camel.component.direct.DirectConsumer;
import org.apache.camel.spi.annotations.Component;

/** {@code direct:}, which waits for a route that is absent, except on an event loop. */
@Component("direct")
public final class LoopSafeDirect extends DirectComponent {
    @Override
    protected DirectConsumer getConsumer(String key, boolean block, long timeout) throws InterruptedException {
        return super.getConsumer(key, block && !Context.isOnEventLoopThread(), timeout);
    }
}
